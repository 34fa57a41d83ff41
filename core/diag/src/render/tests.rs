use super::{Format, render};
use crate::{Code, Diagnostic, Location};

const SOURCE: &str = "let total = 1\n#[\t日本]# total = 2\n";

fn at(line: u32, column: u32) -> Location {
    Location { file: "my app.nim".into(), line, column }
}

fn sample() -> Diagnostic {
    Diagnostic::error(Code::AssignToImmutable, at(2, 12), "cannot assign to `total`")
        .label(at(1, 4), "declared with `let`")
        .help("declare it with `var`")
}

fn show(format: Format, diagnostic: Diagnostic, source: Option<&[u8]>) -> String {
    render(format, &[diagnostic], |_| source.map(<[u8]>::to_vec), false)
}

#[test]
fn carets_allow_for_tabs_and_wide_characters() {
    let expected = "\
error[E0400]: cannot assign to `total`
 --> my app.nim:2:9
  |
1 | let total = 1
  |     ----- declared with `let`
2 | #[    日本]# total = 2
  |              ^^^^^
  |
  = help: declare it with `var`

";
    assert_eq!(show(Format::Human, sample(), Some(SOURCE.as_bytes())), expected);
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    for format in [Format::Human, Format::Nim, Format::Json] {
        let clean = show(format, sample(), Some(SOURCE.as_bytes()));
        for saved in [format!("\u{feff}{}", SOURCE.replace('\n', "\r\n")), SOURCE.replace('\n', "\r")] {
            assert_eq!(show(format, sample(), Some(saved.as_bytes())), clean);
        }
    }
}

#[test]
fn a_missing_or_changed_source_costs_only_the_snippet() {
    for source in [None, Some(&b""[..]), Some("ééééééééé\n.ééééééééé".as_bytes()), Some(b"\xff\n\xfe")]
    {
        let text = show(Format::Human, sample(), source);
        assert!(text.contains("--> my app.nim:2:13") && text.contains("declared with `let`"), "{text}");
        assert!(text.contains("help: declare it with `var`"), "{text}");
    }
}

#[test]
fn one_line_form_puts_the_trace_first_and_the_code_last() {
    let diagnostic = Diagnostic { trace: vec![at(1, 0)], ..sample() };
    let expected = "\
my app.nim(1, 1) Trace: reached through this use of a generic or template
my app.nim(2, 13) Error: cannot assign to `total` [E0400]
  note: my app.nim:1:5: declared with `let`
  help: declare it with `var`
";
    assert_eq!(show(Format::Nim, diagnostic, Some(SOURCE.as_bytes())), expected);
}

#[test]
fn json_spans_the_token_in_bytes() {
    let diagnostic = Diagnostic::warning(Code::SelfAssignment, at(2, 12), "a \"quote\"\n").help("drop it");
    let parsed: serde_json::Value =
        serde_json::from_str(&show(Format::Json, diagnostic, Some(SOURCE.as_bytes()))).unwrap();
    let expected = serde_json::json!([{
        "severity": "warning", "code": "E0211", "message": "a \"quote\"\n", "file": "my app.nim",
        "line": 2, "col": 12, "endCol": 17, "notes": ["help: drop it"],
    }]);
    assert_eq!(parsed, expected);
    assert_eq!(render(Format::Json, &[], |_| None, false), "[]\n");
}

#[test]
fn colour_is_only_used_when_asked_for() {
    assert!(render(Format::Human, &[sample()], |_| None, true).contains('\x1b'));
    assert!(!show(Format::Human, sample().note("\x1b[31m"), None).contains('\x1b'));
}

#[test]
fn formats_are_parsed_by_name() {
    assert_eq!("JSON".parse(), Ok(Format::Json));
    assert!("xml".parse::<Format>().unwrap_err().contains("`xml`"));
}

#[test]
fn a_distant_label_gets_its_own_snippet() {
    let source = format!("let total = 1{}total = 2\n", "\n".repeat(1000));
    let diagnostic = Diagnostic { place: at(1001, 0), ..sample() };
    let shown = show(Format::Human, diagnostic, Some(source.as_bytes()));
    let places = ["--> my app.nim:1001:1", "total = 2", "::: my app.nim:1:5", "declared with `let`"];
    let offsets = places.map(|place| shown.find(place).expect(place));
    assert!(offsets.is_sorted(), "{shown}");
}
