//! Operating system commands: the title, links, colours and the shell's marks.

use percent_encoding::percent_decode;

use super::Emulator;
use crate::Event;
use crate::colors::Slot;

pub(super) fn number<T: std::str::FromStr>(field: &[u8]) -> Option<T> {
    str::from_utf8(field).ok()?.parse().ok()
}

pub(super) fn decoded(field: &[u8]) -> String {
    percent_decode(field).decode_utf8_lossy().into_owned()
}

impl Emulator {
    /// Replies end with `terminator`, the one that the program used.
    pub(super) fn operating_system_command(&mut self, fields: &[&[u8]], terminator: &str) {
        let Some((Some(command), fields)) = fields
            .split_first()
            .map(|(command, rest)| (number::<usize>(command), rest))
        else {
            return;
        };
        match command {
            0 | 2 => {
                let title = String::from_utf8_lossy(&fields.join(&b';')).into_owned();
                self.events.push(Event::Title(title.clone()));
                self.title = Some(title);
            }
            4 => {
                for pair in fields.chunks_exact(2) {
                    if let Some(index) = number(pair[0]) {
                        self.set_or_report_color(Slot::Indexed(index), pair[1], terminator);
                    }
                }
            }
            7 => self.report_folder(&fields.join(&b';')),
            8 => match fields {
                [b"", b""] => self.pen.close_link(),
                [] | [_] | [_, b""] => {}
                _ => self.pen.open_link(fields.join(&b';'), &self.links),
            },
            9 => self.notify_or_report_progress(fields),
            10..=12 => {
                for (slot, field) in Slot::SPECIAL[command - 10..].iter().zip(fields) {
                    self.set_or_report_color(*slot, field, terminator);
                }
            }
            52 => self.events.extend(self.copy.finish()),
            99 => self.notify_in_parts(fields, terminator),
            104 => self.colors.restore(|slot| {
                let Slot::Indexed(index) = slot else {
                    return false;
                };
                matches!(fields, [] | [b""]) || fields.iter().any(|f| number(f) == Some(index))
            }),
            110..=112 => self
                .colors
                .restore(|slot| slot == Slot::SPECIAL[command - 110]),
            133 => self.report_mark(fields),
            777 => self.notify_with_title(fields),
            7733 => self.own_command(fields),
            _ => {}
        }
    }

    fn set_or_report_color(&mut self, slot: Slot, field: &[u8], terminator: &str) {
        match field {
            b"?" => self.reply(slot.sequence(self.colors.get(slot), terminator)),
            _ => self.colors.set(slot, field),
        }
    }

    fn report_folder(&mut self, url: &[u8]) {
        let Some(host_and_path) = url.strip_prefix(b"file://") else {
            return;
        };
        if let Some(slash) = memchr::memchr(b'/', host_and_path) {
            let folder = decoded(&host_and_path[slash..]);
            self.marks.set_folder(&folder);
            self.events.push(Event::Folder(folder));
        }
    }
}
