//! What to call a terminal.

use protocol::{Activity, TerminalInfo, titles};

/// The program's title, else the command, else the last part of the folder.
pub fn doing(activity: &Activity) -> Option<String> {
    let folder = || {
        let path = activity.cwd.as_deref()?;
        Some(
            path.rsplit('/')
                .find(|part| !part.is_empty())
                .unwrap_or(path)
                .to_owned(),
        )
    };
    let title = activity.program_title.clone();
    title.or_else(|| activity.command.clone()).or_else(folder)
}

/// The person's name for it, or else what it is doing, or else its numbered title.
pub fn name(info: &TerminalInfo) -> String {
    titles::numbered(info.scope, &info.title)
        .and_then(|_| doing(&info.activity))
        .unwrap_or_else(|| info.title.clone())
}

/// What tells one terminal from another in a list, under its name.
pub fn detail(info: &TerminalInfo) -> String {
    let name = name(info);
    let machine = info.machine.as_ref();
    let state = match &info.attention {
        _ if info.exit_code.is_some() => Some("Ended"),
        _ if machine.is_some_and(|machine| !machine.online) => Some("Offline"),
        Some(attention) => Some(attention.reason()),
        None => {
            let command = info.activity.command.as_deref();
            command
                .filter(|command| *command != name)
                .or(info.activity.cwd.as_deref())
        }
    };
    let title = Some(&*info.title).filter(|title| *title != name);
    let parts = [title, machine.map(|machine| &*machine.name), state];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_name_comes_before_a_title_a_command_and_a_folder() {
        let mut info: TerminalInfo = serde_json::from_value(json!({
            "id": "a", "title": "Terminal 2", "scope": "personal", "status": "running", "cols": 80, "rows": 24,
            "agent_mode": "shared", "agent_active": false, "creator_id": "me", "can_manage": true,
            "participant_ids": [], "busy": false, "bells": 0,
        }))
        .unwrap();
        assert_eq!(name(&info), "Terminal 2");
        info.activity.cwd = Some("/".into());
        assert_eq!(name(&info), "/");
        info.activity.cwd = Some("/srv/shop/".into());
        assert_eq!(name(&info), "shop");
        info.activity.command = Some("vim a.rs".into());
        assert_eq!(
            [name(&info), detail(&info)],
            ["vim a.rs", "Terminal 2 · /srv/shop/"]
        );
        info.activity.program_title = Some("a.rs - VIM".into());
        assert_eq!(name(&info), "a.rs - VIM");
        info.title = "Editor".into();
        assert_eq!([name(&info), detail(&info)], ["Editor", "vim a.rs"]);
    }
}
