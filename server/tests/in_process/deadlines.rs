//! Time limits, on a paused clock.

use std::time::Duration;

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::{Instant, sleep, timeout};

use crate::support::Workspace;

fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

#[tokio::test(start_paused = true)]
async fn headers_that_never_end_get_fifteen_seconds() {
    let workspace = Workspace::start(&[]).await;
    for opening in ["", "GET / HTTP/1.1\r\n"] {
        let mut connection = workspace.connect();
        let started = Instant::now();
        connection.write_all(opening.as_bytes()).await.unwrap();
        // Dripping more does not buy time.
        while timeout(seconds(2), connection.read(&mut [0; 1024]))
            .await
            .is_err()
        {
            if !opening.is_empty() {
                connection.write_all(b"X-More: yes\r\n").await.unwrap();
            }
            assert!(started.elapsed() < seconds(60));
        }
        assert_eq!(started.elapsed().as_secs(), 15);
    }
    workspace.stop().await;
}

#[tokio::test(start_paused = true)]
async fn a_body_that_stalls_gets_a_minute() {
    let workspace = Workspace::start(&[]).await;
    let mut connection = workspace.connect();
    let request = "POST /sign-in HTTP/1.1\r\nHost: localhost:18790\r\nContent-Length: 99\r\n\
        Content-Type: application/x-www-form-urlencoded\r\n\r\ntoken=";
    connection.write_all(request.as_bytes()).await.unwrap();
    let started = Instant::now();
    let mut response = String::new();
    connection.read_to_string(&mut response).await.unwrap();
    assert!(response.starts_with("HTTP/1.1 400"), "{response}");
    assert_eq!(started.elapsed().as_secs(), 60);
    workspace.stop().await;
}

#[tokio::test(start_paused = true)]
async fn a_ticket_lasts_thirty_seconds_and_a_handshake_ten() {
    let workspace = Workspace::start(&[]).await;
    let ada = workspace.admin().await;
    let terminal = ada.create_terminal().await;
    let in_time = ada.ticket(&terminal).await;
    let too_late = ada.ticket(&terminal).await;

    sleep(seconds(29)).await;
    let mut socket = ada.terminal_socket(&in_time).await.unwrap();
    let opened = Instant::now();
    sleep(seconds(1)).await;
    assert_eq!(ada.terminal_socket(&too_late).await.err().unwrap(), 403);

    assert_eq!(socket.close_code().await, 4408);
    assert_eq!(opened.elapsed().as_secs(), 10);
    workspace.stop().await;
}

#[tokio::test(start_paused = true)]
async fn a_dead_connection_is_dropped_after_thirty_seconds_while_an_idle_one_stays() {
    let workspace = Workspace::start(&[]).await;
    let ada = workspace.admin().await;
    let terminal = ada.create_terminal().await;
    let mut dead = ada
        .terminal_socket(&ada.ticket(&terminal).await)
        .await
        .unwrap();
    dead.shake_hands().await;
    let silent_since = Instant::now();
    let mut idle = ada
        .terminal_socket(&ada.ticket(&terminal).await)
        .await
        .unwrap();
    idle.shake_hands().await;

    assert_eq!(idle.receive("leader").await["leader"], true);
    assert_eq!(silent_since.elapsed().as_secs(), 30);

    assert!(timeout(seconds(600), idle.close_code()).await.is_err());
    idle.send(json!({ "type": "ping" })).await;
    idle.receive("pong").await;
    workspace.stop().await;
}

#[tokio::test(start_paused = true)]
async fn a_launch_that_is_not_claimed_or_not_shown_expires_and_never_runs() {
    let workspace = Workspace::start(&[]).await;
    let ada = workspace.admin().await;
    let agent = ada.agent().await;
    let mut desktop = ada.events().await;
    desktop.receive("launches").await;
    let open = async |request_id| {
        let arguments = json!({ "request_id": request_id, "command": "touch ran" });
        agent.call("agent/open_terminal", arguments).await["state"].take()
    };
    let asked = Instant::now();
    assert_eq!(open("claimed").await, "pending");
    assert_eq!(open("unclaimed").await, "pending");
    desktop.receive("launches").await;
    let ids = desktop.receive("launches").await["launch_ids"].take();
    ada.call("launches/claim", json!({ "launch_id": ids[0] }))
        .await;

    tokio::time::sleep_until(asked + seconds(27)).await;
    assert_eq!(open("claimed").await, "claimed");
    tokio::time::sleep_until(asked + seconds(33)).await;
    assert_eq!(open("claimed").await, "expired");
    assert_eq!(open("unclaimed").await, "expired");
    assert_eq!(
        ada.try_call("launches/claim", json!({ "launch_id": ids[1] }))
            .await
            .status,
        409
    );
    assert_eq!(
        ada.call("terminals/list", json!({})).await["terminals"],
        json!([])
    );
    assert!(!workspace.folder.path().join("ran").exists());
    workspace.stop().await;
}

#[tokio::test(start_paused = true)]
async fn a_wait_lasts_thirty_seconds_unless_told_and_ten_minutes_at_most() {
    let workspace = Workspace::start(&[]).await;
    let ada = workspace.admin().await;
    let agent = ada.agent().await;
    let terminal = ada.create_terminal().await;
    for (timeout_ms, expected) in [(None, 30), (Some(u64::MAX), 600)] {
        let started = Instant::now();
        let arguments = json!({ "terminal_id": terminal, "after": 0, "timeout_ms": timeout_ms });
        assert_eq!(
            agent.call("agent/wait_terminal", arguments).await["reason"],
            "timeout"
        );
        assert_eq!(started.elapsed().as_secs(), expected);
    }
    workspace.stop().await;
}

#[tokio::test(start_paused = true)]
async fn an_ended_team_terminal_stays_listed_for_an_hour() {
    let workspace = Workspace::start(&[]).await;
    let ada = workspace.admin().await;
    let terminal = ada
        .call("terminals/create", json!({ "scope": "team" }))
        .await;
    ada.call("terminals/end", json!({ "terminal_id": terminal["id"] }))
        .await;
    let listed = async || ada.call("terminals/list", json!({})).await["terminals"].take();

    sleep(seconds(3599)).await;
    assert_eq!(listed().await[0]["status"], "exited");
    sleep(seconds(2)).await;
    assert_eq!(listed().await, json!([]));
    workspace.stop().await;
}
