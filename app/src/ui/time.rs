//! Times, in the browser's language and zone.

use js_sys::Date;
use serde_json::json;

use super::js::object;

/// The time of day, with the date unless that is today. It takes seconds since the Unix epoch.
pub fn moment(seconds: i64) -> String {
    let date = Date::new(&(seconds as f64 * 1000.0).into());
    let style = match date.to_date_string() == Date::new_0().to_date_string() {
        true => json!({ "timeStyle": "short" }),
        false => json!({ "dateStyle": "medium", "timeStyle": "short" }),
    };
    date.to_locale_string("default", &object(style)).into()
}
