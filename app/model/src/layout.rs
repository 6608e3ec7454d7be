//! Changes to an [`Arrangement`]. Each of a browser's tabs keeps its own view, and makes each change
//! to the stored arrangement too, as that then stands. So none writes over another's splits.

use protocol::{BootId, TerminalId, TerminalInfo, TerminalList};

use crate::arrangement::Arrangement;
use crate::split::Direction;

/// A change as data, so that it can be made to both the view and the stored arrangement.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Adopt(TerminalId),
    Select(TerminalId),
    Split {
        old: TerminalId,
        direction: Direction,
        new: TerminalId,
    },
    Replace {
        old: TerminalId,
        new: TerminalId,
    },
    Remove(TerminalId),
    MoveDivider {
        before: TerminalId,
        ratio: f64,
    },
    MoveTab {
        id: TerminalId,
        position: usize,
    },
    Zoom {
        id: TerminalId,
        is_zoomed: bool,
    },
    MarkTeam(TerminalId),
    /// The terminals now belong to the shells that have been kept since this start of the server.
    SetBoot(BootId),
}

impl Arrangement {
    /// Makes the edit, and forgets the Team Terminals that then have no pane.
    pub fn apply(&mut self, edit: &Edit) {
        match edit {
            Edit::Adopt(id) => self.adopt(id),
            Edit::Select(id) => self.select(id),
            Edit::Split {
                old,
                direction,
                new,
            } => self.split(old, *direction, new),
            Edit::Replace { old, new } => self.replace(old, new),
            Edit::Remove(id) => self.remove(id),
            Edit::MoveDivider { before, ratio } => self.move_divider(before, *ratio),
            Edit::MoveTab { id, position } => self.move_tab(id, *position),
            Edit::Zoom { id, is_zoomed } => self.zoom(id, *is_zoomed),
            Edit::MarkTeam(id) if self.team_ids.contains(id) => {}
            Edit::MarkTeam(id) => self.team_ids.push(id.clone()),
            Edit::SetBoot(id) => self.boot_id.clone_from(id),
        }
        let panes = self.panes();
        self.team_ids.retain(|id| panes.contains(id));
    }

    /// For the stored arrangement, once `view` has had the edit.
    pub fn apply_from(&mut self, view: &Self, edit: &Edit) {
        // A tab that has not heard of a restart would bring lost terminals back.
        if self.boot_id != view.boot_id && !matches!(edit, Edit::SetBoot(_)) {
            return;
        }
        if let Edit::Split { old, .. } = edit
            && view.has(old)
        {
            self.adopt(old);
        }
        // A position counts the tabs that were adopted too lately to have been stored.
        if let Edit::MoveTab { .. } = edit {
            let own = view
                .panes()
                .into_iter()
                .filter(|id| !view.team_ids.contains(id));
            own.for_each(|id| self.adopt(&id));
        }
        self.apply(edit);
        view.team_ids
            .iter()
            .for_each(|id| self.apply(&Edit::MarkTeam(id.clone())));
    }

    /// What brings it in step with the server. `known` has the listed terminals and those made
    /// since, less those that are being closed.
    pub fn edits_to_match(&self, list: &TerminalList, known: &[TerminalInfo]) -> Vec<Edit> {
        let mut edits = Vec::new();
        if self.boot_id != list.shells_since {
            edits.push(Edit::SetBoot(list.shells_since.clone()));
        }
        for id in self.panes() {
            match known.iter().find(|info| info.id == id) {
                None => edits.push(Edit::Remove(id)),
                Some(info) if !info.is_own() && !self.team_ids.contains(&id) => {
                    edits.push(Edit::MarkTeam(id));
                }
                Some(_) => {}
            }
        }
        // Team Terminals get a tab only when the person joins them.
        let own = known
            .iter()
            .filter(|info| info.is_own() && info.exit_code.is_none());
        edits.extend(
            own.filter(|info| !self.has(&info.id))
                .map(|info| Edit::Adopt(info.id.clone())),
        );
        // A new browser starts where the person left off on another.
        let is_adopted = |id: &TerminalId| edits.contains(&Edit::Adopt(id.clone()));
        let last_used = list
            .last_used_id
            .clone()
            .filter(|id| self.tabs().is_empty() && is_adopted(id));
        edits.extend(last_used.map(Edit::Select));
        edits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two of a browser's tabs, which both opened on terminal `a`, and what is stored.
    fn stored_after(edits: &[(usize, Edit)]) -> Vec<Vec<String>> {
        let mut stored = Arrangement::default();
        stored.select(&"a".into());
        let mut views = [stored.clone(), stored.clone()];
        for (tab, edit) in edits {
            views[*tab].apply(edit);
            stored.apply_from(&views[*tab], edit);
        }
        stored
            .tabs()
            .iter()
            .map(|tab| tab.root.panes().iter().map(TerminalId::to_string).collect())
            .collect()
    }

    fn split() -> Edit {
        Edit::Split {
            old: "a".into(),
            direction: Direction::Beside,
            new: "b".into(),
        }
    }

    #[test]
    fn a_second_tab_that_learns_of_a_split_pane_leaves_the_split_alone() {
        let adopt = Edit::Adopt("b".into());
        let select = Edit::Select("b".into());
        assert_eq!(
            stored_after(&[(0, split()), (1, adopt.clone()), (1, select)]),
            [["a", "b"]]
        );
        assert_eq!(stored_after(&[(1, adopt), (0, split())]), [["a", "b"]]);
    }

    #[test]
    fn a_move_among_tabs_that_are_not_stored_yet_is_kept() {
        let mut stored = Arrangement::default();
        stored.select(&"a".into());
        let mut view = stored.clone();
        view.adopt(&"b".into());
        let edit = Edit::MoveTab {
            id: "a".into(),
            position: 1,
        };
        view.apply(&edit);
        stored.apply_from(&view, &edit);
        assert_eq!(stored.panes(), ["b".into(), "a".into()]);
    }

    #[test]
    fn a_restart_is_stored_once_whichever_tab_hears_of_it_first() {
        let replace = |old: &str, new: &str| Edit::Replace {
            old: old.into(),
            new: new.into(),
        };
        let edits = [
            (0, split()),
            (1, Edit::Adopt("b".into())),
            (0, replace("a", "c")),
            (1, replace("a", "c")),
            (0, replace("b", "d")),
            (0, Edit::SetBoot("next".into())),
            (1, Edit::Select("b".into())),
        ];
        assert_eq!(stored_after(&edits), [["c", "d"]]);
    }
}
