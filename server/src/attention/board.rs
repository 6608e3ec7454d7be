//! What needs whom. It has no clock and does no I/O: it notes what its keeper must follow up.

use std::collections::{HashMap, HashSet};

use host::Calls;
use indexmap::{IndexMap, IndexSet};
use protocol::{Attention, AttentionKind, Notice, Subject, TerminalId, UserId};

use crate::secret;
use crate::store::attention::AttentionRow;

const PUSHES_REMEMBERED: usize = 8;

pub type Key = (UserId, Subject);

/// How one person stands with one subject.
#[derive(Default)]
struct Slot {
    /// The last of a terminal's calls that they have seen, or the message that mentions them.
    number: u64,
    pending: Option<Attention>,
    /// Digests of what was last pushed, newest first. None is pushed again until they have looked.
    pushed: Vec<String>,
}

/// A terminal's calls, and those who have used it.
#[derive(Default)]
struct Caller {
    calls: Calls,
    listeners: HashSet<UserId>,
}

#[derive(Default)]
pub struct Board {
    slots: HashMap<UserId, IndexMap<Subject, Slot>>,
    terminals: HashMap<TerminalId, Caller>,
    /// How many pages have each in sight, with their person at hand.
    watchers: HashMap<Key, usize>,
    /// What pages show of these has changed.
    pub untold: IndexSet<Key>,
    pub unsaved: IndexSet<Key>,
    /// These may be worth a push.
    pub due: IndexSet<Key>,
}

fn digest(subject: &Subject, attention: &Attention) -> String {
    secret::derived(&[
        &subject.path(),
        &format!("{:?}", attention.kind),
        &attention.text,
    ])
}

impl Board {
    pub fn restore(&mut self, user_id: UserId, subject: Subject, row: AttentionRow) {
        let AttentionRow {
            number,
            pending,
            pushed,
        } = row;
        if let Subject::Terminal(id) = &subject {
            self.terminals
                .entry(id.clone())
                .or_default()
                .listeners
                .insert(user_id.clone());
        }
        let key = (user_id, subject);
        *self.slot_mut(&key) = Slot {
            number,
            pending,
            pushed,
        };
        // Its agent ended with the last server.
        self.withdraw(&key, AttentionKind::Permission);
        self.due.insert(key);
    }

    /// What the store should hold.
    pub fn row(&self, key: &Key) -> Option<AttentionRow> {
        let slot = self.slot(key)?;
        Some(AttentionRow {
            number: slot.number,
            pending: slot
                .pending
                .clone()
                .filter(|_| !matches!(key.1, Subject::Terminal(_))),
            pushed: slot.pushed.clone(),
        })
    }

    /// Nothing while the person has it in sight.
    pub fn shown(&self, key: &Key) -> Option<&Attention> {
        self.slot(key)?
            .pending
            .as_ref()
            .filter(|_| !self.watchers.contains_key(key))
    }

    pub fn all_shown(&self, user_id: &UserId) -> Vec<Notice> {
        let subjects = self.slots.get(user_id).into_iter().flat_map(IndexMap::keys);
        let notice = |subject: &Subject| {
            let attention = self.shown(&(user_id.clone(), subject.clone()))?.clone();
            Some(Notice {
                subject: subject.clone(),
                attention,
            })
        };
        subjects.filter_map(notice).collect()
    }

    pub fn unpushed(&self, key: &Key) -> Option<&Attention> {
        let pushed = &self.slot(key)?.pushed;
        self.shown(key)
            .filter(|attention| !pushed.contains(&digest(&key.1, attention)))
    }

    pub fn note_pushed(&mut self, key: &Key, attention: &Attention) {
        if self.slot(key).is_some_and(|slot| slot.pending.is_some()) {
            let pushed = &mut self.slot_mut(key).pushed;
            pushed.insert(0, digest(&key.1, attention));
            pushed.truncate(PUSHES_REMEMBERED);
            self.unsaved.insert(key.clone());
        }
    }

    /// From now on the terminal calls this person. Returns whether that is new.
    pub fn listen(&mut self, user_id: &UserId, id: &TerminalId) -> bool {
        let caller = self.terminals.entry(id.clone()).or_default();
        let is_new = caller.listeners.insert(user_id.clone());
        let number = caller.calls.last_number;
        if is_new {
            self.slot_mut(&(user_id.clone(), Subject::Terminal(id.clone())))
                .number = number;
        }
        is_new
    }

    /// While `is_attended`, an agent is there to see a command end.
    pub fn hear(&mut self, id: &TerminalId, calls: Calls, is_attended: bool) {
        let Some(caller) = self
            .terminals
            .get_mut(id)
            .filter(|caller| caller.calls != calls)
        else {
            return;
        };
        caller.calls = calls.clone();
        for user_id in caller.listeners.clone() {
            let key = (user_id, Subject::Terminal(id.clone()));
            let pending = calls.after(self.slot_mut(&key).number);
            let is_attended =
                is_attended && pending.as_ref().is_some_and(|call| call.kind.is_done());
            self.set(&key, pending);
            if is_attended {
                self.see(&key);
            }
        }
    }

    /// For a chat or a channel.
    pub fn raise(&mut self, key: &Key, attention: Attention, number: u64) {
        self.slot_mut(key).number = number;
        self.set(key, Some(attention));
        self.unsaved.insert(key.clone());
    }

    pub fn withdraw(&mut self, key: &Key, kind: AttentionKind) {
        if self.pending_kind(key) == Some(kind) {
            self.clear(key);
        }
    }

    fn pending_kind(&self, key: &Key) -> Option<AttentionKind> {
        Some(self.slot(key)?.pending.as_ref()?.kind)
    }

    pub fn see_up_to(&mut self, key: &Key, number: u64) {
        if self.slot(key).is_some_and(|slot| slot.number <= number) {
            self.see(key);
        }
    }

    /// A request still waits when it has been seen, until it is withdrawn.
    pub fn see(&mut self, key: &Key) {
        if self
            .pending_kind(key)
            .is_some_and(|kind| kind != AttentionKind::Permission)
        {
            self.clear(key);
        }
    }

    fn clear(&mut self, key: &Key) {
        self.set(key, None);
        match &key.1 {
            Subject::Terminal(id) => {
                self.slot_mut(key).number = self
                    .terminals
                    .get(id)
                    .map_or(0, |caller| caller.calls.last_number)
            }
            _ => self.remove(key),
        }
        self.unsaved.insert(key.clone());
    }

    pub fn watch(&mut self, key: &Key) {
        *self.watchers.entry(key.clone()).or_default() += 1;
    }

    /// What came meanwhile, and has not been seen, now needs the person.
    pub fn unwatch(&mut self, key: &Key) {
        match self.watchers.get_mut(key) {
            Some(count @ 2..) => *count -= 1,
            _ => _ = self.watchers.remove(key),
        }
        if self.shown(key).is_some() {
            self.untold.insert(key.clone());
            self.due.insert(key.clone());
        }
    }

    pub fn terminal_ids(&self) -> Vec<TerminalId> {
        self.terminals.keys().cloned().collect()
    }

    pub fn forget_terminal(&mut self, id: &TerminalId) {
        for user_id in self.terminals.remove(id).unwrap_or_default().listeners {
            let key = (user_id, Subject::Terminal(id.clone()));
            self.remove(&key);
            self.unsaved.insert(key);
        }
    }

    /// What it has called the others about goes too.
    pub fn call_only(&mut self, user_id: &UserId, id: &TerminalId) {
        let Some(caller) = self.terminals.get_mut(id) else {
            return;
        };
        let others: Vec<_> = caller
            .listeners
            .extract_if(|other| other != user_id)
            .collect();
        for other in others {
            let key = (other, Subject::Terminal(id.clone()));
            self.remove(&key);
            self.unsaved.insert(key);
        }
    }

    fn set(&mut self, key: &Key, pending: Option<Attention>) {
        let slot = self.slot_mut(key);
        if slot.pending == pending {
            return;
        }
        slot.pending = pending;
        if slot.pending.is_some() {
            self.due.insert(key.clone());
        } else if !std::mem::take(&mut slot.pushed).is_empty() {
            self.unsaved.insert(key.clone());
        }
        self.untold.insert(key.clone());
    }

    fn slot(&self, (user_id, subject): &Key) -> Option<&Slot> {
        self.slots.get(user_id)?.get(subject)
    }

    fn slot_mut(&mut self, (user_id, subject): &Key) -> &mut Slot {
        self.slots
            .entry(user_id.clone())
            .or_default()
            .entry(subject.clone())
            .or_default()
    }

    fn remove(&mut self, (user_id, subject): &Key) {
        self.slots
            .get_mut(user_id)
            .and_then(|own| own.shift_remove(subject));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn bells(count: u64) -> Calls {
        serde_json::from_value(json!({ "last_number": count, "bell": count, "other": null }))
            .unwrap()
    }

    fn board_of_ada() -> (Board, TerminalId, Key) {
        let mut board = Board::default();
        let id = TerminalId::from("build");
        board.listen(&"ada".into(), &id);
        (board, id.clone(), ("ada".into(), Subject::Terminal(id)))
    }

    #[test]
    fn a_loop_of_bells_is_pushed_once_until_it_is_seen_even_across_a_restart() {
        let (mut before, id, key) = board_of_ada();
        before.hear(&id, bells(1), false);
        let bell = before.unpushed(&key).unwrap().clone();
        before.note_pushed(&key, &bell);

        let mut board = Board::default();
        board.restore(key.0.clone(), key.1.clone(), before.row(&key).unwrap());
        board.hear(&id, bells(1000), false);
        assert_eq!(
            (board.shown(&key), board.unpushed(&key)),
            (Some(&bell), None)
        );

        board.see(&key);
        assert_eq!(board.shown(&key), None);
        board.hear(&id, bells(1001), false);
        assert_eq!(board.unpushed(&key), Some(&bell));
    }

    #[test]
    fn someone_who_was_shut_out_hears_nothing_of_the_time_between() {
        let (mut board, id, key) = board_of_ada();
        board.listen(&"bo".into(), &id);
        board.hear(&id, bells(1), false);
        board.call_only(&key.0, &id);
        board.listen(&"bo".into(), &id);
        assert_eq!(
            ["ada", "bo"].map(|name| board.all_shown(&name.into()).len()),
            [1, 0]
        );
    }

    #[test]
    fn what_comes_in_sight_is_held_until_the_last_page_is_left_alone() {
        let (mut board, id, key) = board_of_ada();
        board.watch(&key);
        board.watch(&key);
        board.hear(&id, bells(1), false);
        board.unwatch(&key);
        assert_eq!(board.shown(&key), None);
        board.unwatch(&key);
        assert!(board.unpushed(&key).is_some());
    }

    #[test]
    fn a_terminal_calls_only_those_who_had_used_it_and_nothing_of_its_words_is_stored() {
        let (mut board, id, key) = board_of_ada();
        board.hear(&id, bells(1), false);
        board.listen(&"bo".into(), &id);
        assert_eq!(
            ["ada", "bo", "cy"].map(|name| board.all_shown(&name.into()).len()),
            [1, 0, 0]
        );
        assert_eq!(board.row(&key).unwrap().pending, None);
    }
}
