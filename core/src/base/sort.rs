//! One sort for every kind of item. Each type that is sorted directly adds a kilobyte to the figure's download.

/// By a number and then a name. Items with equal keys keep their order.
pub fn by_key<T: Clone>(items: &[T], key: impl Fn(&T) -> (u64, &str)) -> Vec<T> {
    let mut keys: Vec<((u64, &str), usize)> = items.iter().map(key).zip(0..).collect();
    keys.sort_unstable();
    keys.into_iter().map(|(_, index)| items[index].clone()).collect()
}

pub fn names(names: &[impl AsRef<str>]) -> Vec<&str> {
    let mut names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    names.sort_unstable();
    names
}
