//! Reading a prompt's words.

const SECRETS: [&str; 4] = ["password", "passphrase", "pass phrase", "passcode"];
const ONE_KEY: [&str; 5] = ["any key", "a key", "press ", "y/n", "yes/no"];
const PROMPT_ENDS: [char; 5] = [':', '：', '?', '>', '›'];

pub fn names_secret(text: &str) -> bool {
    let lowered = text.to_lowercase();
    SECRETS.iter().any(|word| lowered.contains(word))
        || text
            .split(|letter: char| !letter.is_alphanumeric())
            .any(|word| word == "PIN")
}

/// Takes the text before the cursor.
pub fn asks_for_secret(line: &str) -> bool {
    // Another of tmux's panes may lie to the left, and some prompts show a mask for each key.
    let own = line
        .rsplit('│')
        .next()
        .unwrap_or(line)
        .trim_end_matches([' ', '*', '•', '●']);
    let lowered = own.to_lowercase();
    let is_question =
        own.ends_with(PROMPT_ENDS) || SECRETS.iter().any(|word| lowered.ends_with(word));
    is_question && names_secret(own) && !lowered.contains("y/n")
}

pub fn asks_for_one_key(line: &str) -> bool {
    let lowered = line.to_lowercase();
    ONE_KEY.iter().any(|words| lowered.contains(words))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prompts_of_common_programs_ask_for_a_secret() {
        for line in [
            "[sudo] password for ada: ",
            "ada@host's password: ",
            "Enter passphrase for key '/home/ada/.ssh/id_ed25519': ",
            "Enter PEM pass phrase:",
            "Enter PIN for 'token': ",
            "PASSWORD: ****",
            "Enter your password ",
            "make: ok   │Password: ",
        ] {
            assert!(asks_for_secret(line), "{line}");
        }
    }

    #[test]
    fn lines_that_only_mention_one_do_not() {
        for line in [
            "~/password-store $ ",
            "Password changed.",
            "Change the password? [y/N]: ",
            "Password:   │$ ",
            "SHIPPING: ",
        ] {
            assert!(!asks_for_secret(line), "{line}");
        }
    }
}
