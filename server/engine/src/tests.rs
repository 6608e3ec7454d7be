//! Whole terminals, on real PTYs.

use std::path::Path;
use std::time::Duration;

use protocol::agent::WaitReason;
use protocol::{GridSize, ServerMessage};
use tempfile::TempDir;

use crate::process::Ledger;
use crate::supervisor::{FAULTED, supervise};
use crate::{Command, Hello, Host, Outgoing, Setup, Terminal, Until};

fn shell(script: &str) -> Command {
    Command {
        program: "/bin/sh".into(),
        arguments: vec!["-c".into(), script.into()],
        environment: vec![("PATH".into(), "/usr/bin:/bin".into())],
        folder: "/".into(),
    }
}

async fn prepare(script: &str) -> (Terminal, TempDir) {
    let folder = TempDir::new().unwrap();
    let host = Host::open(folder.path().join("sessions")).await.unwrap();
    let terminal = host.terminal(Setup {
        command: shell(script),
        size: GridSize::default(),
        pause_marker: folder.path().join("pause"),
        origin: 0,
    });
    (terminal, folder)
}

fn until(pattern: Option<&str>) -> Until {
    Until {
        after: 0,
        pattern: pattern.map(Into::into),
        timeout: Duration::from_secs(20),
    }
}

/// For a script that prints a process id and then `ready`.
async fn printed_process(terminal: &Terminal) -> String {
    let waited = terminal.wait(until(Some("ready"))).await.unwrap();
    format!("/proc/{}", waited.text.output.split(' ').next().unwrap())
}

#[tokio::test]
async fn a_panic_under_the_lock_ends_that_terminal_with_a_message() {
    let (terminal, _folder) = prepare("echo $$ ready; exec sleep 100").await;
    terminal.start().await.unwrap();
    let process = printed_process(&terminal).await;

    let shared = terminal.shared.clone();
    assert!(
        tokio::spawn(async move { shared.work(|_| panic!("a fault")).await })
            .await
            .is_err()
    );

    terminal.gone().await;
    assert_eq!(terminal.summary().borrow().exit_code, Some(FAULTED));
    assert!(terminal.text().await.contains("internal error"));
    assert!(!Path::new(&process).exists());
}

#[tokio::test]
async fn a_pump_that_panics_does_not_hang_the_end() {
    let (terminal, folder) = prepare("").await;
    terminal.shared.lock().await.command = None;
    let host = Host::open(folder.path().join("jobs")).await.unwrap();
    let job = host.job(&shell("exec sleep 100"), false).unwrap();

    tokio::spawn(supervise(terminal.shared.clone(), job.session, async {
        panic!("a fault")
    }));

    terminal.end().await;
    assert_eq!(job.exit.await, Ok(129));
    assert!(terminal.text().await.contains("internal error"));
}

#[tokio::test]
async fn a_burst_of_resizes_rewraps_once_and_comes_before_later_input() {
    let (terminal, _folder) = prepare("read line; stty size").await;
    terminal.start().await.unwrap();
    let viewer = terminal.attach(Hello::default()).await.unwrap();

    (2..=100).for_each(|cols| viewer.resize(GridSize::clamped(cols, 30)));
    viewer.input(b"\r").await.unwrap();

    terminal.gone().await;
    assert!(terminal.text().await.contains("30 100"));
    assert_eq!(terminal.shared.lock().await.output.change_count(), 1);
    assert!(matches!(
        viewer.next().await,
        Some(Outgoing::Message(ServerMessage::Ready { .. }))
    ));
}

#[tokio::test]
async fn a_wait_notices_a_secret_prompt_that_prints_nothing() {
    let (terminal, _folder) = prepare("sleep 0.2; stty -echo; read secret").await;
    terminal.start().await.unwrap();
    assert_eq!(
        terminal.wait(until(None)).await.unwrap().reason,
        WaitReason::SecretPrompt
    );
    terminal.end().await;
}

#[tokio::test]
async fn recovery_ends_what_was_recorded_and_spares_what_only_looks_like_it() {
    let script = "trap '' HUP; echo $$ ready; exec env -i sleep 100";
    let (terminal, folder) = prepare(script).await;
    terminal.start().await.unwrap();
    let process = printed_process(&terminal).await;
    let ledger = folder.path().join("sessions");
    let record = std::fs::read_dir(&ledger).unwrap().next().unwrap().unwrap();

    let copy = folder.path().join("copy");
    std::fs::create_dir(&copy).unwrap();
    std::fs::copy(record.path(), copy.join(record.file_name())).unwrap();
    Ledger::recover(copy).await.unwrap();
    assert!(Path::new(&process).exists());

    let name = record.file_name().into_string().unwrap();
    let with_other_mark = format!("{}-{}", name.rsplit_once('-').unwrap().0, 1u64 << 62);
    std::fs::rename(record.path(), ledger.join(with_other_mark)).unwrap();
    Ledger::recover(ledger.clone()).await.unwrap();
    assert!(Path::new(&process).exists());
    assert_eq!(std::fs::read_dir(&ledger).unwrap().count(), 0);

    std::fs::write(record.path(), []).unwrap();
    Ledger::recover(ledger).await.unwrap();
    assert!(!Path::new(&process).exists());
}
