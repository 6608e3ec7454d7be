//! A host and a client, joined by a pipe.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use protocol::{ErrorCode, GridSize};
use serde_json::json;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, duplex};

use crate::client::{Client, Mirror, Newsfeed, Seen, Terminal, Viewer};
use crate::link::*;
use crate::{Hello, Host, Settings, ShellSettings, Summary, Until};

struct Fixture {
    host: Arc<Host>,
    folder: TempDir,
}

impl Fixture {
    async fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let shell = ShellSettings {
            program: "/bin/sh".into(),
            arguments: vec![],
            is_plain: false,
            pass_env: vec![],
            job_env: vec![],
        };
        let settings = Settings {
            data_dir: folder.path().into(),
            workspace_root: folder.path().into(),
            tenancy: None,
            shell,
        };
        let host = Host::open("host".into(), folder.path(), settings)
            .await
            .unwrap();
        Self { host, folder }
    }

    async fn link(&self) -> (Client, Greeting, Newsfeed) {
        let (ours, theirs) = websocket::pipe();
        tokio::spawn(self.host.serve(theirs, Distance::Remote));
        let client = Client::over(ours, Distance::Remote).await.unwrap();
        let (greeting, feed) = client.follow(Terms::default()).await.unwrap();
        (client, greeting, feed)
    }
}

fn handle(client: &Client, id: &str) -> Terminal {
    Terminal {
        client: client.clone(),
        id: id.into(),
        mirror: Mirror::new(Summary::default()),
        is_outsider: false,
    }
}

async fn start(client: &Client, id: &str, command: &str, origin: u64) -> Terminal {
    let blueprint = Blueprint {
        size: GridSize::default(),
        folder: None,
        command: Some(command.into()),
        history: None,
        inherits_history: false,
        ends_history: false,
        variables: Vec::new(),
        is_paused: false,
        origin,
    };
    client.create(id.into(), blueprint).await.unwrap();
    let terminal = handle(client, id);
    terminal.start().await.unwrap();
    terminal
}

async fn wait_for(terminal: &Terminal, pattern: &str) -> String {
    let until = Until {
        after: 0,
        pattern: Some(pattern.into()),
        timeout: Duration::from_secs(20),
    };
    let output = terminal.wait(until).await.unwrap().text.output;
    assert!(output.contains(pattern), "{output}");
    output
}

/// Also returns whether it leads.
async fn join(terminal: &Terminal, client: &str) -> (Viewer, bool) {
    let viewer = terminal
        .attach(Hello {
            client: Some(client.into()),
            ..Hello::default()
        })
        .await
        .unwrap();
    let Ok(Seen::Sight(Sight::Ready { leader, .. })) = viewer.next().await else {
        panic!("no seat");
    };
    (viewer, leader)
}

fn script(text: &str) -> JobPlan {
    JobPlan {
        folder: None,
        program: Program::Script(text.into()),
        variables: vec![],
    }
}

#[tokio::test]
async fn a_terminal_outlives_its_link_and_a_job_does_not() {
    let fixture = Fixture::new().await;
    let (first, _, _feed) = fixture.link().await;
    wait_for(
        &start(
            &first,
            "kept",
            "echo before; read line; echo got $line; cat",
            0,
        )
        .await,
        "before",
    )
    .await;
    let mut job = first
        .job(script("trap '' HUP; echo; exec sleep 600"))
        .await
        .unwrap();
    job.stdout.read_u8().await.unwrap();

    let (second, greeting, _feed) = fixture.link().await;

    assert_eq!(
        fixture
            .folder
            .path()
            .join("sessions")
            .read_dir()
            .unwrap()
            .count(),
        1
    );
    assert!(first.find_folder(".".into()).await.is_err());
    assert!((&mut job.exit).await.is_err());
    assert_eq!(greeting.terminals[0].0, "kept".into());
    let terminal = handle(&second, "kept");
    terminal
        .send_input("again".into(), vec!["Enter".into()])
        .await
        .unwrap();
    assert!(wait_for(&terminal, "got again").await.starts_with("before"));
    fixture.host.vanish().await;
}

#[tokio::test]
async fn keys_sent_just_before_a_viewer_leaves_arrive() {
    let fixture = Fixture::new().await;
    let (client, _, _feed) = fixture.link().await;
    let terminal = start(&client, "one", "read line; echo got $line", 0).await;
    let (viewer, _) = join(&terminal, "laptop").await;
    viewer.input(b"last words\r").await;
    drop(viewer);
    wait_for(&terminal, "got last words").await;
    fixture.host.vanish().await;
}

#[tokio::test]
async fn the_leader_still_leads_after_a_lost_link_though_it_returns_second() {
    let fixture = Fixture::new().await;
    let (first, _, _feed) = fixture.link().await;
    let terminal = start(&first, "team", "cat", 0).await;
    let _seated = (
        join(&terminal, "laptop").await,
        join(&terminal, "phone").await,
    );

    let (second, _, _feed) = fixture.link().await;

    let terminal = handle(&second, "team");
    let (_phone, phone_leads) = join(&terminal, "phone").await;
    let (_laptop, laptop_leads) = join(&terminal, "laptop").await;
    assert_eq!([phone_leads, laptop_leads], [false, true]);
    fixture.host.vanish().await;
}

#[tokio::test]
async fn a_stream_that_nobody_reads_holds_up_no_other_and_loses_nothing() {
    let fixture = Fixture::new().await;
    let (client, _, _feed) = fixture.link().await;
    let mut job = client
        .job(script("head -c 3000000 /dev/zero"))
        .await
        .unwrap();
    wait_for(&start(&client, "other", "echo alive", 0).await, "alive").await;

    let mut output = Vec::new();
    job.stdout.read_to_end(&mut output).await.unwrap();
    assert_eq!((output.len(), job.exit.await), (3_000_000, Ok(0)));
    fixture.host.vanish().await;
}

#[tokio::test]
async fn a_fresh_shell_counts_from_its_origin_so_an_old_sequence_is_a_gap() {
    let fixture = Fixture::new().await;
    let (client, _, _feed) = fixture.link().await;
    let terminal = start(&client, "fresh", "echo; echo hello; cat", 1 << 40).await;
    wait_for(&terminal, "hello").await;
    let text = terminal.read(Some(3), 1000).await.unwrap();
    assert!(text.gap && text.sequence > 1 << 40);
    fixture.host.vanish().await;
}

#[tokio::test]
async fn an_upload_that_fails_leaves_nothing() {
    let fixture = Fixture::new().await;
    let (client, _, _feed) = fixture.link().await;
    let chunk = || Ok(Bytes::from(vec![7; 200_000]));
    let cut = futures::stream::iter([chunk(), Err(ErrorCode::BadInput.with("cut"))]);
    assert_eq!(
        client
            .upload("cut".into(), None, cut)
            .await
            .unwrap_err()
            .message,
        "cut"
    );
    let path = client
        .upload(
            "whole".into(),
            None,
            futures::stream::iter([chunk(), chunk()]),
        )
        .await
        .unwrap();

    fixture.host.vanish().await;
    assert_eq!(std::fs::read(&path).unwrap().len(), 400_000);
    assert_eq!(
        Path::new(&path)
            .parent()
            .unwrap()
            .read_dir()
            .unwrap()
            .count(),
        1
    );
}

#[tokio::test]
async fn no_folder_that_a_program_prints_cuts_the_link() {
    let fixture = Fixture::new().await;
    let (client, _, _feed) = fixture.link().await;
    let print = r"printf '\033]7;file:///;;;;;;;;;;;;;;%04087d\007\033]7;file:///%s\007' 0 $(printf '\377%.0s' $(seq 4000))";
    wait_for(
        &start(&client, "odd", &format!("{print}; echo done; cat"), 0).await,
        "done",
    )
    .await;
    assert_eq!(fixture.link().await.1.terminals.len(), 1);
    fixture.host.vanish().await;
}

#[tokio::test]
async fn a_resume_that_comes_after_its_deadline_changes_nothing() {
    let fixture = Fixture::new().await;
    let (client, _, _feed) = fixture.link().await;
    let terminal = start(&client, "paused", "cat", 0).await;
    terminal.pause().await.unwrap();
    let now = std::time::Instant::now();

    assert_eq!(
        terminal.resume(Some(now)).await.unwrap_err().code,
        ErrorCode::TooLate
    );
    assert!(terminal.screen().await.unwrap().lines.is_empty());
    terminal
        .resume(Some(now + Duration::from_secs(20)))
        .await
        .unwrap();
    assert!(!terminal.mirror.read().is_paused);
    fixture.host.vanish().await;
}

/// A host that answers every stream with these bytes.
async fn rogue(answer: Vec<u8>) -> Client {
    let (ours, theirs) = duplex(1 << 20);
    tokio::spawn(async move {
        let mut connection = h2::server::handshake(theirs).await.unwrap();
        // Dropping a request would reset its stream.
        let mut requests = Vec::new();
        while let Some(Ok((request, mut response))) = connection.accept().await {
            requests.push(request);
            let mut body = response
                .send_response(http::Response::new(()), false)
                .unwrap();
            body.send_data(Bytes::from(answer.clone()), true).unwrap();
        }
    });
    Client::over(ours, Distance::Remote).await.unwrap()
}

fn part(message: serde_json::Value) -> Vec<u8> {
    let json = message.to_string();
    [
        &(json.len() as u32).to_be_bytes()[..],
        &[0],
        json.as_bytes(),
    ]
    .concat()
}

#[tokio::test]
async fn a_host_that_sends_rubbish_or_too_much_is_cut_off_with_the_cause() {
    let greeting = |version, folder: String| {
        let summary = Summary {
            folder: Some(folder),
            ..Summary::default()
        };
        part(json!({ "version": version, "host_id": "h", "terminals": [["t", summary]] }))
    };
    for (answer, cause) in [
        (part(json!("nonsense")), "not valid"),
        (vec![0, 0, 0, 0, 9], "not valid"),
        (vec![255; 5], "more than 4194304 bytes"),
        (greeting(VERSION, "x".repeat(5000)), "more than 4096 bytes"),
        (greeting(VERSION + 1, "/".into()), "Upgrade the server"),
    ] {
        let client = rogue(answer).await;
        assert!(client.follow(Terms::default()).await.is_err());
        assert!(
            client.is_closed() && client.fault().await.unwrap().contains(cause),
            "{cause}"
        );
    }
}

#[tokio::test]
async fn a_host_cannot_tell_a_caller_that_they_are_signed_out() {
    let client = rogue(part(
        json!({ "Err": { "code": "not_signed_in", "message": "x".repeat(9000) } }),
    ))
    .await;
    let refusal = client.find_folder(".".into()).await.unwrap_err();
    assert_eq!(
        (refusal.code, refusal.message.len()),
        (ErrorCode::Internal, 1000)
    );
}

#[tokio::test(start_paused = true)]
async fn a_silent_websocket_is_given_up_while_heartbeats_go_out() {
    let (_link, carried) = websocket::pipe();
    let mut sent = Vec::new();
    let started = tokio::time::Instant::now();
    websocket::carry(futures::stream::pending(), &mut sent, carried).await;
    assert_eq!(started.elapsed(), Duration::from_secs(8));
    assert!(sent.len() >= 3 && sent.iter().all(Bytes::is_empty));
}

/// Hosts that speak version 1 are running somewhere, so these must always be read as they are.
#[test]
fn version_1_is_still_spoken() {
    fn same<T: serde::Serialize + serde::de::DeserializeOwned>(message: serde_json::Value) {
        let parsed: T = serde_json::from_value(message.clone()).unwrap();
        assert_eq!(serde_json::to_value(parsed).unwrap(), message);
    }
    let size = json!({ "cols": 80, "rows": 24 });
    let activity =
        json!({ "busy": true, "command": "make", "cwd": "/", "bells": 0, "last_command": null });
    let summary = json!({
        "revision": 3, "size": size, "has_started": true, "exit_code": null, "is_gone": false, "folder": "/",
        "activity": activity, "shared_activity": activity, "is_paused": false, "pauses": 0,
    });
    same::<Greeting>(json!({ "version": 1, "host_id": "h", "terminals": [["t", summary]] }));
    same::<Vec<News>>(json!([{ "Changed": [["t", summary]] }, { "Logged": "line" }]));
    same::<Vec<Request>>(json!([
        { "Follow": { "grace_seconds": 5, "is_draining": true } },
        { "Create": ["t", { "size": size, "folder": null, "command": null, "history": "h", "is_paused": false, "origin": 0 }] },
        { "Terminal": ["t", "Remove"] },
        { "Terminal": ["t", { "Resume": { "not_after": 9 } }] },
        { "Terminal": ["t", { "Read": { "after": 1, "max_bytes": 4 } }] },
        { "Terminal": ["t", { "SendInput": { "text": "ls", "keys": ["Enter"] } }] },
        { "Terminal": ["t", { "Wait": { "after": 1, "pattern": null, "timeout": { "secs": 1, "nanos": 0 } } }] },
        { "View": ["t", { "size": size, "theme": "dark", "after": null, "client": "c", "takes_backfill": true }] },
        { "Job": [1, { "program": { "Script": "ls" }, "variables": [["A", "b"]] }] },
        { "EndJob": 1 }, { "Upload": { "name": "a" } }, { "FindFolder": "." }, "Clock", { "ExpectReturn": 60 }, "Stop",
    ]));
    same::<Vec<Wish>>(
        json!([{ "Ack": 1 }, { "Resize": size }, { "Theme": "light" }, "Lead", "Clear", "Settle"]),
    );
    same::<Vec<Sight>>(json!([
        { "Summary": summary }, { "Ready": { "size": size, "leader": true } }, { "Layout": size }, { "Leader": false },
        { "Scrollback": { "complete": true } }, { "Exit": 0 }, "Settled", { "TooManyViewers": "Full." }, "Replaced",
    ]));
}
