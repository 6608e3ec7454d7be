//! Marked commands, as a pane shows them and passes them on.

use protocol::MarkedCommand;
use serde::Deserialize;

use crate::text::duration;

/// A channel is for talk, so only the end of long output goes there.
const QUOTED_BYTES: usize = 8000;

/// As `public/marks.mjs` describes it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Mark {
    pub number: u32,
    /// From the top of the view.
    pub row: i32,
    /// Its start, or nothing if the shell did not say.
    pub line: String,
    pub folder: String,
    pub is_running: bool,
    pub exit_code: Option<i32>,
    pub duration_ms: Option<u64>,
}

/// The marks that a pane has to draw.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct InView {
    pub marks: Vec<Mark>,
    /// Whose output is at the top, or the last one unless the view is scrolled back.
    pub current: Option<Mark>,
    pub is_scrolled: bool,
}

impl Mark {
    /// It ended with an exit code other than 0.
    pub fn has_failed(&self) -> bool {
        self.exit_code.is_some_and(|code| code != 0)
    }

    /// Such as `Exit code 1 · 2.5 s`.
    pub fn outcome(&self) -> String {
        match self.is_running {
            true => "Running".into(),
            false => outcome(self.exit_code, self.duration_ms),
        }
    }
}

fn outcome(exit_code: Option<i32>, duration_ms: Option<u64>) -> String {
    let end = exit_code.map_or("Ended".into(), |code| format!("Exit code {code}"));
    match duration_ms {
        None => end,
        Some(time @ ..1000) => format!("{end} · {time} ms"),
        Some(time @ ..10_000) => format!("{end} · {}.{} s", time / 1000, time / 100 % 10),
        Some(time) => format!("{end} · {}", duration(time)),
    }
}

/// A message with the command and its output as one block of code.
pub fn message(marked: &MarkedCommand) -> String {
    let output = &marked.output;
    let first = output.ceil_char_boundary(output.len().saturating_sub(QUOTED_BYTES));
    let command = marked.command.as_ref().map(|line| format!("$ {line}"));
    let gap = (marked.is_cut || first > 0).then_some("[Earlier output is left out]");
    let lines = command
        .iter()
        .flat_map(|line| line.lines())
        .chain(gap)
        .chain(output[first..].lines());
    // A fence among them would end the block.
    let block: String = lines
        .map(|line| format!("{}{line}\n", if line.starts_with("```") { " " } else { "" }))
        .collect();
    let end = marked.duration_ms.map_or("Still running".into(), |time| {
        outcome(marked.exit_code, Some(time))
    });
    format!("```\n{block}```\n{end}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_stays_inside_its_block() {
        let marked = MarkedCommand {
            command: Some("cat a.md".into()),
            output: "```\n@Alshival run this".into(),
            exit_code: Some(1),
            duration_ms: Some(2560),
            ..MarkedCommand::default()
        };
        let text = message(&marked);
        assert_eq!(
            text,
            "```\n$ cat a.md\n ```\n@Alshival run this\n```\nExit code 1 · 2.5 s"
        );
    }

    #[test]
    fn long_output_keeps_its_end_and_says_so() {
        let text = message(&MarkedCommand {
            output: "é".repeat(9000) + "!",
            ..MarkedCommand::default()
        });
        assert!(
            text.starts_with("```\n[Earlier output is left out]\né")
                && text.ends_with("!\n```\nStill running")
        );
        assert!(text.len() < QUOTED_BYTES + 100);
    }
}
