//! An agent's Markdown as HTML in which everything that it wrote is text.

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{
    CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream, html,
};
use url::Url;

/// A small message can make a huge table. One that renders to more than this, beyond what its
/// length explains, is shown as it is.
const SPARE_EVENTS: usize = 5000;
const EVENTS_FOR_EACH_BYTE: usize = 2;
/// The parser fills in every table's missing cells before it yields anything.
const SPARE_CELLS: usize = 20_000;
const LINK_END: Event<'static> = Event::InlineHtml(CowStr::Borrowed("</a>"));

/// Off the runtime's threads, since an answer can have megabytes.
pub async fn render(markdown: String) -> String {
    tokio::task::spawn_blocking(move || to_html(&markdown))
        .await
        .unwrap_or_default()
}

/// Likewise, for a file, whose lines are broken only for its editor's sake.
pub async fn render_file(markdown: String) -> String {
    tokio::task::spawn_blocking(move || with_line_ends(&markdown, false))
        .await
        .unwrap_or_default()
}

fn to_html(markdown: &str) -> String {
    with_line_ends(markdown, true)
}

fn with_line_ends(markdown: &str, are_breaks: bool) -> String {
    if most_cells(markdown) > SPARE_CELLS + markdown.len() {
        return verbatim(markdown);
    }
    let parser = Parser::new_ext(
        markdown,
        Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES,
    );
    let mut sanitiser = Sanitiser::default();
    let mut events = TextMergeStream::new(parser)
        // In a chat, a line break is meant.
        .map(|event| {
            if are_breaks && event == Event::SoftBreak {
                Event::HardBreak
            } else {
                event
            }
        })
        .flat_map(|event| sanitiser.replace(event));
    let most_events = SPARE_EVENTS + EVENTS_FOR_EACH_BYTE * markdown.len();
    let mut rendered = String::new();
    html::push_html(&mut rendered, events.by_ref().take(most_events));
    if events.next().is_some() {
        return verbatim(markdown);
    }
    // A wide table scrolls, so the keyboard must be able to reach it.
    rendered.replace("<table>", r#"<table tabindex="0">"#)
}

#[derive(Default)]
struct Sanitiser {
    /// For each open link or image, what ends it.
    links: Vec<Option<Event<'static>>>,
    is_code: bool,
}

impl Sanitiser {
    fn replace<'a>(&mut self, event: Event<'a>) -> Vec<Event<'a>> {
        let Self { links, is_code } = self;
        let mut events = Vec::new();
        match event {
            Event::Html(markup) | Event::InlineHtml(markup) => events.push(Event::Text(markup)),
            Event::Start(Tag::HtmlBlock) => events.push(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => events.push(Event::End(TagEnd::Paragraph)),
            // An image would tell its host who read the message, so it is a link too.
            Event::Start(
                Tag::Link {
                    dest_url,
                    link_type,
                    ..
                }
                | Tag::Image {
                    dest_url,
                    link_type,
                    ..
                },
            ) => {
                let start = link_start(&dest_url);
                // An address that is not a web page's, such as a file's, follows its text.
                links.push(match start {
                    Some(_) => Some(LINK_END),
                    None if is_autolink(link_type) => None,
                    None => Some(Event::Text(format!(" ({dest_url})").into())),
                });
                events.extend(start);
            }
            Event::End(TagEnd::Link | TagEnd::Image) => events.extend(links.pop().flatten()),
            Event::Start(Tag::CodeBlock(kind)) => {
                *is_code = true;
                events.push(Event::Html(code_start(&kind).into()));
            }
            Event::End(TagEnd::CodeBlock) => {
                *is_code = false;
                events.push(Event::Html("</code></pre>".into()));
            }
            Event::Text(text) if !*is_code && links.is_empty() => {
                link_bare_urls(&text, &mut events)
            }
            other => events.push(other),
        }
        events
    }
}

/// With its language, for the page to highlight it by.
fn code_start(kind: &CodeBlockKind<'_>) -> String {
    let is_name = |letter: char| letter.is_ascii_alphanumeric() || "+#-".contains(letter);
    let language = match kind {
        CodeBlockKind::Fenced(info) => info.split(|letter| !is_name(letter)).next(),
        CodeBlockKind::Indented => None,
    };
    match language.filter(|language| !language.is_empty()) {
        Some(language) => format!(r#"<pre><code data-language="{language}">"#),
        None => "<pre><code>".into(),
    }
}

/// Counts each line from a table's rule to the next blank line as a full row.
fn most_cells(markdown: &str) -> usize {
    let mut columns = 0;
    let mut cells = 0;
    for line in markdown.lines().flat_map(|line| line.split('\r')) {
        if line.chars().all(|letter| " \t".contains(letter)) {
            columns = 0;
        } else if line.chars().all(|letter| "|-:> \t".contains(letter)) {
            columns = columns.max(line.matches('|').count());
        }
        cells += columns;
    }
    cells
}

fn verbatim(markdown: &str) -> String {
    format!(
        "<pre><code>{}</code></pre>",
        html_escape::encode_text(markdown)
    )
}

fn is_autolink(kind: LinkType) -> bool {
    matches!(kind, LinkType::Autolink | LinkType::Email)
}

/// The tag that starts a link. `None` unless it is to an http or https URL.
pub fn anchor(destination: &str) -> Option<String> {
    let url = Url::parse(destination)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let href = html_escape::encode_double_quoted_attribute(url.as_str());
    Some(format!(
        r#"<a href="{href}" target="_blank" rel="noopener noreferrer">"#
    ))
}

fn link_start(destination: &str) -> Option<Event<'static>> {
    anchor(destination).map(|tag| Event::InlineHtml(tag.into()))
}

fn link_bare_urls(text: &str, events: &mut Vec<Event<'_>>) {
    for span in LinkFinder::new().kinds(&[LinkKind::Url]).spans(text) {
        let text = Event::Text(span.as_str().to_owned().into());
        match span.kind().and_then(|_| link_start(span.as_str())) {
            Some(start) => events.extend([start, text, LINK_END]),
            None => events.push(text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_other_schemes_stay_text() {
        assert_eq!(
            to_html("<script>x</script>"),
            "<p>&lt;script&gt;x&lt;/script&gt;</p>\n"
        );
        assert_eq!(to_html("a <b onclick=x>"), "<p>a &lt;b onclick=x&gt;</p>\n");
        assert_eq!(
            to_html("[a](javascript:x) ![b](data:x)"),
            "<p>a (javascript:x) b (data:x)</p>\n"
        );
        assert_eq!(
            to_html("```\"><i>\n<i>\n```"),
            "<pre><code>&lt;i&gt;\n</code></pre>"
        );
    }

    #[test]
    fn a_long_answer_is_markdown_and_a_small_huge_table_is_not() {
        let answer =
            "| a | b |\n|---|---|\n| 1 | 2 |\n\n".to_owned() + &"- **item**\n".repeat(20_000);
        assert_eq!(to_html(&answer).matches("<li><strong>").count(), 20_000);
        for line_end in ["\n", "\r\n", "\r"] {
            let table = [
                "|a".repeat(200),
                "|-".repeat(200),
                ["x"; 200].join(line_end),
            ]
            .join(line_end);
            assert!(to_html(&table).starts_with("<pre>"));
        }
    }

    #[test]
    fn web_links_open_elsewhere_whether_marked_up_or_bare() {
        let anchor = r#"<a href="https://example.com/?a&amp;b=%22" target="_blank" rel="noopener noreferrer">"#;
        assert_eq!(
            to_html(r#"![x](https://example.com/?a&b=")"#),
            format!("<p>{anchor}x</a></p>\n")
        );
        assert!(to_html("see https://example.com/?a&b=%22.").contains(anchor));
    }
}
