//! Writes the wire types as TypeScript, for the end-to-end tests.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::*;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../end2end/support/wire.ts");
const REMEDY: &str = "UPDATE_WIRE_TYPES=1 cargo test --package neural-terminal-protocol";

/// By name.
struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Built-in types have no path, and no declaration.
        if T::output_path().is_some() && !self.1.contains_key(&T::ident(&self.0)) {
            self.1.insert(T::ident(&self.0), T::decl(&self.0));
            T::visit_dependencies(self);
        }
    }
}

macro_rules! declarations {
    ($($root:ty),* $(,)?) => {{
        let mut all = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
        $(all.visit::<$root>();)*
        all.1.into_values()
    }};
}

#[test]
fn the_end_to_end_tests_have_the_current_wire_types() {
    let declarations = declarations![
        ApiError,
        ChannelMessage,
        ClientMessage,
        EndedTerminals,
        FileView,
        FoundFiles,
        GifPage,
        MarkedCommand,
        Preview,
        GitIdentity,
        GuestLink,
        Inspection,
        MachineInvitation,
        MachineList,
        MatchCount,
        MessagePage,
        NtfyAddress,
        PageEvent,
        PushKey,
        PushTest,
        PageRequest,
        ServerMessage,
        SignInLink,
        SignedIn,
        Team,
        TerminalCounts,
        TerminalList,
        TerminalText,
        Ticket,
        Uploaded,
        agent::Context,
        agent::InputSent,
        agent::Launch,
        agent::NewToken,
        agent::OpenTerminal,
        agent::ReachableTerminals,
        agent::Read,
        agent::ReadTerminal,
        agent::ScreenRead,
        agent::SendInput,
        agent::Tokens,
        agent::WaitTerminal,
        agent::Waited,
        chat::Accepted,
        chat::Agents,
        chat::ChatList,
        chat::Paths,
        chat::PostedImage,
        chat::SigningIn,
        chat::Timeline,
        chat::Update,
        chat::Body,
    ];
    let mut text = format!("// Generated from app/protocol by: {REMEDY}\n");
    for declaration in declarations {
        text += &format!("\nexport {declaration}\n");
    }
    if std::env::var_os("UPDATE_WIRE_TYPES").is_some() {
        std::fs::write(PATH, &text).unwrap();
    }
    let is_current = std::fs::read_to_string(PATH).is_ok_and(|stored| stored == text);
    assert!(is_current, "wire.ts is out of date. Run: {REMEDY}");
}
