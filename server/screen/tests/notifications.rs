//! Messages for the person, and progress.

use neural_terminal_screen::{Event, Screen};
use protocol::{GridSize, Progress};

fn events(output: &str) -> Vec<Event> {
    Screen::new(GridSize::default())
        .feed(output.as_bytes())
        .collect()
}

#[test]
fn each_protocol_gives_one_message() {
    for (output, text) in [
        (
            "\x1b]9;Build done; 3 warnings\x07",
            "Build done; 3 warnings",
        ),
        ("\x1b]9;4 tests failed\x1b\\", "4 tests failed"),
        ("\x1b]777;notify;Agent;Needs you\x07", "Agent: Needs you"),
        ("\x1b]777;notify;;é\x07", "é"),
        ("\x1b]99;;Hello\x1b\\", "Hello"),
        (
            "\x1b]99;i=1:d=0;Agent\x1b\\\x1b]99;i=1:d=0:p=icon;AAAA\x1b\\\x1b]99;i=1:p=body:e=1;w6k=\x1b\\",
            "Agent: é",
        ),
        (
            "\x1b]99;i=1:d=0;Abandoned\x1b\\\x1b]99;i=2;Other\x1b\\",
            "Other",
        ),
    ] {
        assert_eq!(
            events(output),
            [Event::Notification(text.into())],
            "{output:?}"
        );
    }
}

#[test]
fn other_uses_of_the_same_numbers_give_none() {
    for output in [
        "9;9;/home",
        "9;12",
        "9;",
        "777;preexec",
        "99;i=1:p=close;",
        "99;d=0;More to come",
    ] {
        assert_eq!(events(&format!("\x1b]{output}\x07")), [], "{output}");
    }
}

#[test]
fn progress_is_no_message() {
    let at = |percent| Event::Progress(Some(Progress { percent }));
    assert_eq!(
        events("\x1b]9;4;1;42\x07\x1b]9;4;1;999\x07\x1b]9;4;3\x07\x1b]9;4;0;\x07"),
        [at(Some(42)), at(Some(100)), at(None), Event::Progress(None)]
    );
}

#[test]
fn a_query_is_answered_with_nothing_that_a_shell_would_run() {
    let reply = "\x1b]99;i=a-1id:p=?;o=always:p=title,body\x07";
    assert_eq!(
        events("\x1b]99;i=a-1$(id):p=?;\x07"),
        [Event::Reply(reply.into())]
    );
}
