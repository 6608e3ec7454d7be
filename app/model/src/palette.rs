//! Finding things by a few letters of their names.

/// How well one word of a query fits. Lower is better.
fn fit(word: &str, name: &str, detail: &str) -> Option<u32> {
    let words = || name.split(|letter: char| !letter.is_alphanumeric());
    let initials = || {
        words()
            .filter_map(|word| word.chars().next())
            .collect::<String>()
    };
    match () {
        () if name.starts_with(word) => Some(0),
        () if words().any(|own| own.starts_with(word)) => Some(1),
        () if name.contains(word) => Some(2),
        () if detail.contains(word) => Some(3),
        () => initials().contains(word).then_some(4),
    }
}

/// The items that every word of the query fits, the best first and otherwise in their order.
/// `texts` gives an item's name and what is shown beside it.
pub fn find<T>(query: &str, items: Vec<T>, texts: impl Fn(&T) -> (&str, &str)) -> Vec<T> {
    let query = query.to_lowercase();
    let rank = |item: T| {
        let (name, detail) = texts(&item);
        let (name, detail) = (name.to_lowercase(), detail.to_lowercase());
        let fits = query
            .split_whitespace()
            .map(|word| fit(word, &name, &detail));
        Some(((name != query.trim(), fits.sum::<Option<u32>>()?), item))
    };
    let mut found: Vec<_> = items.into_iter().filter_map(rank).collect();
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().map(|(_, item)| item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(query: &str) -> Vec<&'static str> {
        let items = vec![
            ("Copy link", ""),
            ("Split below", ""),
            ("shop", "Terminal 2"),
            ("New terminal", ""),
            ("Copy", ""),
        ];
        find(query, items, |item| *item)
            .into_iter()
            .map(|item| item.0)
            .collect()
    }

    #[test]
    fn words_match_in_any_order_and_case_with_names_before_details() {
        assert_eq!(found(" BEL  spl "), ["Split below"]);
        assert_eq!(found("term"), ["New terminal", "shop"]);
        assert_eq!(found("sb"), ["Split below"]);
        assert_eq!(found("copy"), ["Copy", "Copy link"]);
        assert_eq!(found("copy paste"), [""; 0]);
        assert_eq!(found("").len(), 5);
    }
}
