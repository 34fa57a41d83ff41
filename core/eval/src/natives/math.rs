//! The functions of `<math.h>`.

use std::num::FpCategory;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct MathId(u8);

struct Function {
    name: &'static str,
    apply: fn(u64, u64) -> u64,
    /// It may differ from the C library in the last digit, so C is used where it can be reached.
    is_stand_in: bool,
}

/// Two entries for each name: the function of `double`, and that of `float` with an `f` after its name.
macro_rules! functions {
    ($($name:literal |$x:ident, $y:pat_param| $exact:expr;)* @stand_ins $($other:literal $wide:ident $narrow:ident;)*) => {
        &[
            $(
                functions!(@wide $name, false, |$x, $y| $exact),
                functions!(@narrow $name, false, |$x, $y| $exact),
            )*
            $(
                functions!(@wide $other, true, |x, _| libm::$wide(x)),
                functions!(@narrow $other, true, |x, _| libm::$narrow(x)),
            )*
            Function { name: "fpclassify", apply: |x, _| class_number(f64::from_bits(x).classify()), is_stand_in: false },
            Function { name: "abs", apply: |x, _| (x as i32).wrapping_abs() as u64, is_stand_in: true },
        ]
    };
    (@wide $name:literal, $is_stand_in:literal, |$x:ident, $y:pat_param| $value:expr) => {
        Function {
            name: $name,
            apply: |a, b| {
                let ($x, $y) = (f64::from_bits(a), f64::from_bits(b));
                $value.to_bits()
            },
            is_stand_in: $is_stand_in,
        }
    };
    (@narrow $name:literal, $is_stand_in:literal, |$x:ident, $y:pat_param| $value:expr) => {
        Function {
            name: concat!($name, "f"),
            apply: |a, b| {
                let ($x, $y) = (f32::from_bits(a as u32), f32::from_bits(b as u32));
                $value.to_bits().into()
            },
            is_stand_in: $is_stand_in,
        }
    };
}

pub const SQRT: MathId = MathId(0);

const FUNCTIONS: &[Function] = functions! {
    "sqrt" |x, _| x.sqrt(); "cbrt" |x, _| x.cbrt(); "hypot" |x, y| x.hypot(y); "pow" |x, y| x.powf(y);
    "exp" |x, _| x.exp(); "exp2" |x, _| x.exp2(); "expm1" |x, _| x.exp_m1();
    "log" |x, _| x.ln(); "log2" |x, _| x.log2(); "log10" |x, _| x.log10(); "log1p" |x, _| x.ln_1p();
    "sin" |x, _| x.sin(); "cos" |x, _| x.cos(); "tan" |x, _| x.tan();
    "asin" |x, _| x.asin(); "acos" |x, _| x.acos(); "atan" |x, _| x.atan(); "atan2" |x, y| x.atan2(y);
    "sinh" |x, _| x.sinh(); "cosh" |x, _| x.cosh(); "tanh" |x, _| x.tanh();
    "floor" |x, _| x.floor(); "ceil" |x, _| x.ceil(); "round" |x, _| x.round(); "trunc" |x, _| x.trunc();
    "fmod" |x, y| x % y; "fabs" |x, _| x.abs(); "copysign" |x, y| x.copysign(y);
    @stand_ins
    "asinh" asinh asinhf; "acosh" acosh acoshf; "atanh" atanh atanhf;
    "erf" erf erff; "erfc" erfc erfcf; "tgamma" tgamma tgammaf; "lgamma" lgamma lgammaf;
};

/// The macros `FP_…`, in the order of their values.
pub const FLOAT_CLASSES: [&str; 5] = ["NAN", "INFINITE", "ZERO", "SUBNORMAL", "NORMAL"];

fn class_number(class: FpCategory) -> u64 {
    match class {
        FpCategory::Nan => 0,
        FpCategory::Infinite => 1,
        FpCategory::Zero => 2,
        FpCategory::Subnormal => 3,
        FpCategory::Normal => 4,
    }
}

pub fn named(name: &str, reaches_c: bool) -> Option<MathId> {
    let index = FUNCTIONS.iter().position(|function| function.name == name && !(function.is_stand_in && reaches_c))?;
    Some(MathId(index as u8))
}

impl MathId {
    pub fn apply(self, a: u64, b: u64) -> u64 {
        (FUNCTIONS[usize::from(self.0)].apply)(a, b)
    }
}
