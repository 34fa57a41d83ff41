//! The C text that reaches what only a header defines: macros, inline routines and layouts.

use aowlsem_eval::{CSignature, CType};

use super::Attempt;

/// What every shim defines.
pub const ENTRY: &str = "aowlsem_shim";

fn spell(ty: &CType) -> Attempt<String> {
    Ok(match ty {
        CType::Void => "void".to_owned(),
        CType::Int { bytes, signed } => format!("{}int{}_t", if *signed { "" } else { "u" }, bytes * 8),
        CType::Float32 => "float".to_owned(),
        CType::Float64 => "double".to_owned(),
        CType::Pointer | CType::Routine(_) => "void *".to_owned(),
        CType::Struct { name, .. } => name.clone().ok_or("it takes or gives an object whose type is not `importc`")?,
    })
}

pub fn routine(name: &str, signature: &CSignature) -> Attempt<String> {
    let args: Vec<String> = (0..signature.params.len()).map(|index| format!("a{index}")).collect();
    let params = signature.params.iter().zip(&args).map(|(ty, arg)| Ok(format!("{} {arg}", spell(ty)?)));
    let (params, result) = (params.collect::<Attempt<Vec<String>>>()?.join(", "), spell(&signature.result)?);
    let start: String = match signature.result {
        CType::Void => String::new(),
        CType::Struct { .. } => "return".to_owned(),
        _ => format!("return ({result})"),
    };
    Ok(format!("{result} {ENTRY}({params}) {{ {start} {name}({}); }}", args.join(", ")))
}

pub fn variable(name: &str) -> String {
    format!("void *{ENTRY}(void) {{ return (void *) &({name}); }}")
}

pub fn constant(name: &str, ty: &CType) -> Attempt<String> {
    let ty: String = spell(ty)?;
    Ok(format!("void *{ENTRY}(void) {{ static {ty} value; value = ({ty}) ({name}); return &value; }}"))
}

pub fn layout(name: &str, fields: &[String]) -> String {
    let offsets: String = fields.iter().map(|field| format!(", offsetof({name}, {field})")).collect();
    format!("const uint32_t {ENTRY}[] = {{ sizeof({name}), _Alignof({name}){offsets} }};")
}
