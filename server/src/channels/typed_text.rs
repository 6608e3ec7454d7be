//! People's messages as HTML. They often hold what a shell printed, which Markdown would eat, so
//! only fences, `code`, **bold** and web addresses are marked up, and all else stays as typed.

use std::sync::LazyLock;

use html_escape::{encode_double_quoted_attribute as attribute, encode_text};
use linkify::{LinkFinder, LinkKind};
use regex::Regex;

use crate::markdown::anchor;

/// A block between two lines of three backticks, the first of which may name a language.
static FENCE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?ms)^```([\w+#-]{0,20}) *\n(.*?)^``` *$\n?"));
/// Code, or stars around words. Globs and arithmetic have other things beside their stars.
static SPAN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"`([^`\n]+)`|\*\*(\p{L}(?:[^*/`\n]*[\p{L}\p{N}.!?:])?)\*\*"));
/// A backtick is shell syntax too, so it is only dimmed.
const BACKTICK: &str = r#"<span class="backtick">`</span>"#;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the tests use each pattern")
}

pub fn to_html(text: &str) -> String {
    let mut html = String::new();
    let mut done = 0;
    for fence in FENCE.captures_iter(text) {
        let whole = fence.get_match();
        let language = attribute(&fence[1]);
        let code = encode_text(&fence[2]);
        let label = if language.is_empty() {
            String::new()
        } else {
            format!(r#" data-language="{language}""#)
        };
        html += &paragraph(&text[done..whole.start()]);
        html += &format!("<pre{label}><code>{code}</code></pre>");
        done = whole.end();
    }
    html + &paragraph(&text[done..])
}

fn paragraph(text: &str) -> String {
    let text = text.trim_matches('\n');
    let mut html = String::new();
    let mut done = 0;
    for span in SPAN.captures_iter(text) {
        let whole = span.get_match();
        let marked = match (span.get(1), span.get(2)) {
            (Some(code), _) => {
                format!(
                    "{BACKTICK}<code>{}</code>{BACKTICK}",
                    encode_text(code.as_str())
                )
            }
            (_, Some(bold)) if stands_alone(&text[..whole.start()], &text[whole.end()..]) => {
                format!("<strong>{}</strong>", encode_text(bold.as_str()))
            }
            _ => continue,
        };
        html += &(with_links(&text[done..whole.start()]) + &marked);
        done = whole.end();
    }
    html += &with_links(&text[done..]);
    if html.is_empty() {
        html
    } else {
        format!("<p>{}</p>\n", html.replace('\n', "<br>"))
    }
}

/// Whether stars have only a sentence's spaces and punctuation around them.
fn stands_alone(before: &str, after: &str) -> bool {
    let after = after
        .strip_prefix(['.', ',', ':', ';', '!', '?'])
        .unwrap_or(after);
    [before.chars().next_back(), after.chars().next()]
        .into_iter()
        .flatten()
        .all(char::is_whitespace)
}

fn with_links(text: &str) -> String {
    let shown = |span: linkify::Span<'_>| match span.kind().and_then(|_| anchor(span.as_str())) {
        Some(start) => format!("{start}{}</a>", encode_text(span.as_str())),
        None => encode_text(span.as_str()).into(),
    };
    LinkFinder::new()
        .kinds(&[LinkKind::Url])
        .spans(text)
        .map(shown)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a reader sees.
    fn shown(text: &str) -> String {
        let html = to_html(text).replace("<br>", "\n");
        html_escape::decode_html_entities(&pattern("<[^>]*>").replace_all(&html, ""))
            .trim_end()
            .into()
    }

    #[test]
    fn no_character_of_shell_text_disappears() {
        for text in [
            "[error]: timeout",
            "https://example.com/pkg/__init__.py",
            "*.o and src/*.c",
            "404. Not found",
            "[doc](docs/team.md) ![x](y)",
            "ls **/*.rs and src/**/lib/**",
            "2**8 and 2**16, f(**a, **b), **kwargs**.x",
            "echo `date` ``",
            "# root\n> next\n    indented\n\n- a\n+ b\n---\n| a |\n|---|",
            r"C:\Users\_x\* &amp; <b> ~~a~~ ~/b",
            "```\nnever closed",
            "```rm -rf x\ny\n```",
        ] {
            assert_eq!(shown(text), text);
        }
    }

    #[test]
    fn fences_code_bold_and_addresses_are_marked_up() {
        assert_eq!(
            to_html("Try **vim**:\n```sh\na <b> **c**\n```\nok"),
            "<p>Try <strong>vim</strong>:</p>\n<pre data-language=\"sh\"><code>a &lt;b&gt; **c**\n</code></pre><p>ok</p>\n"
        );
        assert!(to_html("run `ls`").contains("<code>ls</code>"));
        assert!(
            to_html("(https://example.com/__init__.py)")
                .contains(r#"href="https://example.com/__init__.py""#)
        );
        assert!(!to_html("javascript://x%0Aalert(1)").contains("<a"));
    }
}
