//! Names that are brought along from other languages.

/// What to write in place of the unknown name `name`, if another language explains it.
pub fn habit_help(name: &str) -> Option<String> {
    let ours: &str = match name {
        "result" => return Some("`result` exists only in a routine that declares a result type".to_owned()),
        "str" | "toString" => return Some("the type is `string`, and `$` turns a value into one".to_owned()),
        "print" | "println" | "printf" | "puts" => return Some("print with `echo`, from `std/syncio`".to_owned()),
        "self" | "this" => return Some("there is no implicit receiver: take the object as a parameter".to_owned()),
        "=>" => return Some("write an anonymous routine as `proc (x: int): int = ...`".to_owned()),
        "++" => "inc",
        "--" => "dec",
        "&&" => "and",
        "||" => "or",
        "!" => "not",
        "%" => "mod",
        "//" => "div",
        "<<" => "shl",
        ">>" => "shr",
        "===" => "==",
        "<>" | "!==" => "!=",
        "null" | "NULL" | "nullptr" | "None" => "nil",
        "boolean" => "bool",
        "integer" => "int",
        "double" => "float",
        "list" | "List" | "vector" | "Vec" => "seq",
        "length" | "size" => "len",
        "append" | "push" => "add",
        _ => return None,
    };
    Some(format!("Nimony spells this `{ours}`"))
}
