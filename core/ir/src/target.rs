//! The machine and the kind of program that a module is checked for.

use std::env::consts;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum AppKind {
    #[default]
    Console,
    Gui,
    Lib,
    StaticLib,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Target {
    /// The width of `int` and of pointers.
    pub bits: u32,
    /// One of `Target::CPUS`.
    pub cpu: &'static str,
    /// One of `Target::SYSTEMS`.
    pub os: &'static str,
    pub app: AppKind,
    /// The family of the C compiler, such as `clang`; empty unless one was chosen.
    pub c_compiler: String,
    pub defines: Vec<String>,
}

const BIG_ENDIAN_CPUS: &str = "m68k powerpc powerpc64 sparc hppa mips nimvm sparc64 mips64";

/// Symbols that stand for a processor, with the processors that they hold on.
const CPU_ALIASES: &[(&str, &str)] =
    &[("x86", "i386"), ("itanium", "ia64"), ("x8664", "amd64"), ("bigendian", BIG_ENDIAN_CPUS)];

const POSIX_SYSTEMS: &str = "AIX Android Atari CROSSOS DragonFly FreeBSD FreeRTOS Haiku iOS Irix Linux MacOSX MorphOS \
    NetBSD NintendoSwitch NuttX OpenBSD PalmOS QNX SkyOS Solaris VxWorks Zephyr";

/// Symbols that stand for a family of systems, with its members.
const SYSTEM_ALIASES: &[(&str, &str)] = &[
    ("bsd", "CROSSOS DragonFly FreeBSD NetBSD OpenBSD"),
    ("emulatedthreadvars", "Genode Haiku MacOSX VxWorks"),
    ("freebsd", "CROSSOS"),
    ("linux", "Android"),
    ("lwip", "FreeRTOS"),
    ("macintosh", "iOS MacOS MacOSX"),
    ("macosx", "iOS"),
    ("msdos", "DOS"),
    ("mswindows", "Windows"),
    ("nimrawsetjmp", "DragonFly FreeBSD MacOSX NetBSD OpenBSD Solaris"),
    ("osx", "iOS MacOSX"),
    ("posix", POSIX_SYSTEMS),
    ("sunos", "Solaris"),
    ("unix", POSIX_SYSTEMS),
    ("win32", "Windows"),
];

/// Whether two words are the same but for case and underscores.
pub fn same_word(left: &str, right: &str) -> bool {
    let letters = |word| str::bytes(word).filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase());
    letters(left).eq(letters(right))
}

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

/// The machine that this program runs on.
impl Default for Target {
    fn default() -> Self {
        let cpu: &str = match consts::ARCH {
            "x86" => "i386",
            "x86_64" => "amd64",
            "aarch64" => "arm64",
            "powerpc64" if cfg!(target_endian = "little") => "powerpc64el",
            other => other,
        };
        let os: &str = if consts::OS == "macos" { "macosx" } else { consts::OS };
        Target {
            bits: usize::BITS,
            cpu: Target::cpu_named(cpu).unwrap_or("amd64"),
            os: Target::system_named(os).unwrap_or("Linux"),
            app: AppKind::Console,
            c_compiler: String::new(),
            defines: Vec::new(),
        }
    }
}

impl Target {
    pub const CPUS: &str = "alpha amd64 arm arm64 avr e2k esp hppa i386 ia64 js loongarch64 m68k mips mips64 mips64el \
        mipsel msp430 nimvm powerpc powerpc64 powerpc64el riscv32 riscv64 sparc sparc64 vm wasm32";

    pub const SYSTEMS: &str = "AIX Amiga Android Any Atari CROSSOS DOS DragonFly FreeBSD FreeRTOS Genode Haiku iOS Irix \
        JS Linux MacOS MacOSX MorphOS NetBSD Netware NimVM NintendoSwitch NuttX OpenBSD OS2 PalmOS QNX SkyOS Solaris \
        Standalone VxWorks Windows Zephyr";

    pub fn cpu_named(name: &str) -> Option<&'static str> {
        Self::CPUS.split(' ').find(|cpu| same_word(cpu, name))
    }

    pub fn system_named(name: &str) -> Option<&'static str> {
        Self::SYSTEMS.split(' ').find(|system| same_word(system, name))
    }

    pub fn is_big_endian(&self) -> bool {
        lists(BIG_ENDIAN_CPUS, self.cpu)
    }

    pub fn define(&mut self, symbol: &str) {
        if symbol != "nimony" && !self.defines.iter().any(|define| define == symbol) {
            self.defines.push(symbol.to_owned());
        }
    }

    /// The answer to `defined(symbol)`. A define must be spelled exactly; a built-in symbol may be in any style.
    pub fn is_defined(&self, symbol: &str) -> bool {
        if symbol == "nimony" || self.defines.iter().any(|define| define == symbol) {
            return true;
        }
        if [self.cpu, self.os, &self.c_compiler].iter().any(|name| same_word(name, symbol)) {
            return true;
        }
        let word: String = symbol.replace('_', "").to_ascii_lowercase();
        let covers = |aliases: &[(&str, &str)], name: &str| {
            aliases.iter().any(|&(alias, members)| alias == word && lists(members, name))
        };
        match word.as_str() {
            "littleendian" => !self.is_big_endian(),
            "cpu16" => self.bits == 16,
            "cpu32" => self.bits == 32,
            "cpu64" => self.bits == 64,
            "consoleapp" => self.app == AppKind::Console,
            "guiapp" => self.app == AppKind::Gui,
            "dll" => self.app == AppKind::Lib,
            "staticlib" => self.app == AppKind::StaticLib,
            "executable" => matches!(self.app, AppKind::Console | AppKind::Gui),
            "library" => matches!(self.app, AppKind::Lib | AppKind::StaticLib),
            _ => covers(CPU_ALIASES, self.cpu) || covers(SYSTEM_ALIASES, self.os),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aliases_follow_the_target() {
        let target = Target { cpu: "powerpc", os: "iOS", bits: 32, app: AppKind::Lib, ..Target::default() };
        for symbol in ["nimony", "ios", "macosx", "OSX", "posix", "big_Endian", "cpu32", "dll", "library"] {
            assert!(target.is_defined(symbol), "{symbol}");
        }
        for symbol in ["Nimony", "linux", "bsd", "littleEndian", "cpu64", "executable", "gcc"] {
            assert!(!target.is_defined(symbol), "{symbol}");
        }
    }

    #[test]
    fn aliases_list_only_known_names() {
        for (aliases, known) in [(CPU_ALIASES, Target::CPUS), (SYSTEM_ALIASES, Target::SYSTEMS)] {
            assert!(aliases.iter().flat_map(|alias| alias.1.split(' ')).all(|name| lists(known, name)));
        }
    }
}
