//! Rules that must hold however calls overlap.

use futures::future::join_all;
use serde_json::{Value, json};

use crate::support::{Client, Workspace};

/// Makes a call many times at once, and returns how many worked. The rest must be over a limit.
async fn accepted(client: &Client<'_>, times: usize, name: &str, arguments: Value) -> usize {
    let replies = join_all((0..times).map(|_| client.try_call(name, arguments.clone()))).await;
    assert!(
        replies
            .iter()
            .all(|reply| reply.status == 200 || reply.status == 429)
    );
    replies.iter().filter(|reply| reply.status == 200).count()
}

#[tokio::test]
async fn limits_are_met_exactly() {
    let workspace =
        Workspace::start(&["--max-personal-terminals", "3", "--max-team-terminals", "2"]).await;
    let ada = workspace.admin().await;
    let channel = json!({ "name": "One more", "audience": "everyone" });
    // Every workspace starts with one channel.
    assert_eq!(accepted(&ada, 520, "channels/create", channel).await, 499);
    assert_eq!(accepted(&ada, 120, "tokens/create", json!({})).await, 100);
    assert_eq!(
        accepted(&ada, 10, "terminals/create", json!({ "scope": "personal" })).await,
        3
    );
    assert_eq!(
        accepted(&ada, 10, "terminals/create", json!({ "scope": "team" })).await,
        2
    );
    workspace.stop().await;
}

#[tokio::test]
async fn of_two_who_leave_a_restricted_channel_at_once_one_stays() {
    let workspace = Workspace::start(&[]).await;
    let ada = workspace.admin().await;
    let bo = ada.invite("Bo", "admin").await;
    let ids = [ada.id().await, bo.id().await];
    let new = json!({ "name": "Two", "audience": "restricted", "member_ids": ids });
    let channel = ada.call("channels/create", new).await;
    let leaving = |user_id| json!({ "channel_id": channel["id"], "user_id": user_id });

    let (first, second) = tokio::join!(
        ada.try_call("channels/remove_member", leaving(&ids[0])),
        bo.try_call("channels/remove_member", leaving(&ids[1])),
    );

    let mut statuses = [first.status, second.status];
    statuses.sort();
    assert_eq!(statuses, [200, 409]);
    workspace.stop().await;
}

#[tokio::test]
async fn a_token_asked_for_as_its_person_is_disabled_does_not_survive() {
    let workspace = Workspace::start(&[]).await;
    let ada = workspace.admin().await;
    let bo = ada.invite("Bo", "member").await;
    let user_id = bo.id().await;

    let disable = ada.call(
        "users/set_disabled",
        json!({ "user_id": user_id, "disabled": true }),
    );
    tokio::join!(
        disable,
        join_all((0..20).map(|_| bo.try_call("tokens/create", json!({}))))
    );

    let db = rusqlite::Connection::open(workspace.folder.path().join("data/neural-terminal.db"))
        .unwrap();
    assert!(
        !db.prepare("SELECT 1 FROM agent_tokens")
            .unwrap()
            .exists([])
            .unwrap()
    );
    workspace.stop().await;
}

#[tokio::test]
async fn a_write_is_refused_while_the_data_folder_is_away() {
    let workspace = Workspace::start(&[]).await;
    let ada = workspace.admin().await;
    let health = async || {
        ada.request("GET", "/healthz", "text/plain", String::new())
            .await
            .status
    };
    let data = workspace.folder.path().join("data");
    let elsewhere = workspace.folder.path().join("elsewhere");

    std::fs::rename(&data, &elsewhere).unwrap();
    assert_eq!(health().await, 503);
    let refusal = ada.try_call("chats/create", json!({})).await;
    assert!(refusal.status == 500 && refusal.text.contains("data folder"));

    std::fs::rename(&elsewhere, &data).unwrap();
    assert_eq!(health().await, 200);
    ada.call("chats/create", json!({})).await;
    workspace.stop().await;
}
