//! The MCP settings to paste into common agents.

use leptos::prelude::*;
use serde_json::json;

use crate::context::PageContext;
use crate::ui::clipboard;

/// Each agent's name, where its settings go, and the settings.
fn recipes(url: &str, token: &str) -> [(&'static str, &'static str, String); 5] {
    let bearer = format!("Bearer {token}");
    let headers = json!({ "Authorization": bearer });
    [
        (
            "Claude Code",
            "Run this in a shell.",
            format!(
                "claude mcp add --scope user --transport http neural-terminal {url} --header \"Authorization: {bearer}\""
            ),
        ),
        (
            "Codex",
            "Add this to ~/.codex/config.toml.",
            format!(
                "[mcp_servers.neural-terminal]\nurl = \"{url}\"\nhttp_headers = {{ Authorization = \"{bearer}\" }}"
            ),
        ),
        (
            "opencode",
            "Add this to opencode.json.",
            format!(
                "{:#}",
                json!({ "mcp": { "neural-terminal": { "type": "remote", "url": url, "headers": headers } } })
            ),
        ),
        (
            "Gemini CLI",
            "Add this to ~/.gemini/settings.json.",
            format!(
                "{:#}",
                json!({ "mcpServers": { "neural-terminal": { "httpUrl": url, "headers": headers } } })
            ),
        ),
        (
            "Another agent",
            "Give it this streamable HTTP server and header.",
            format!("{url}\nAuthorization: {bearer}"),
        ),
    ]
}

#[component]
pub fn AgentSettings(token: String) -> impl IntoView {
    let toasts = expect_context::<PageContext>().toasts;
    let recipes = recipes(
        &format!("{}/mcp", window().location().origin().unwrap_or_default()),
        &token,
    );
    let names = recipes
        .iter()
        .map(|(name, ..)| view! { <option>{*name}</option> })
        .collect_view();
    let chosen = RwSignal::new(recipes[0].clone());
    let choose = move |event| {
        recipes
            .iter()
            .filter(|(name, ..)| *name == event_target_value(&event))
            .for_each(|recipe| chosen.set(recipe.clone()))
    };
    view! {
        <div class="link-card">
            <div>
                <label class="field">"Settings for"<select on:change=choose>{names}</select></label>
                <p>{move || chosen.read().1} " The token is shown only now."</p>
                <pre class="quote" tabindex="0">{move || chosen.get().2}</pre>
                <button type="button" class="button primary" on:click=move |_| clipboard::copy(chosen.get().2, "Settings copied", toasts)>
                    "Copy settings"
                </button>
            </div>
        </div>
    }
}
