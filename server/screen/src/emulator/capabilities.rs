//! XTGETTCAP, by which a program learns of features that `xterm-256color` does not list.

use super::Emulator;

/// In terminfo's notation, with escapes as bytes. An empty value is a flag.
const CAPABILITIES: [(&str, &str); 8] = [
    ("TN", "xterm-256color"),
    ("Co", "256"),
    ("colors", "256"),
    ("RGB", "8"),
    ("Tc", ""),
    ("Ms", "\x1b]52;%p1%s;%p2%s\x07"),
    ("Smulx", "\x1b[4:%p1%dm"),
    (
        "Setulc",
        "\x1b[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%dm",
    ),
];

impl Emulator {
    /// Names and values are in hexadecimal, so nothing that a program wrote is typed back as it was.
    pub(super) fn answer_capabilities(&mut self, names: &[u8]) {
        for name in names.split(|byte| *byte == b';') {
            let name = hex::decode(name).unwrap_or_default();
            let asked = hex::encode_upper(&name);
            self.reply(
                match CAPABILITIES
                    .iter()
                    .find(|(known, _)| known.as_bytes() == name)
                {
                    Some((_, "")) => format!("\x1bP1+r{asked}\x1b\\"),
                    Some((_, value)) => {
                        format!("\x1bP1+r{asked}={}\x1b\\", hex::encode_upper(value))
                    }
                    None => format!("\x1bP0+r{asked}\x1b\\"),
                },
            );
        }
    }
}
