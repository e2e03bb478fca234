//! The order of Java's hash tables. ZooKeeper promises no order where it walks one, but a client sees this one.

pub const DEFAULT_CAPACITY: usize = 16;

/// Puts `keys`, given in the order inserted, into the order of a table that began with `capacity` and grew.
pub fn hash_order(keys: &mut [impl AsRef<str> + Clone], capacity: usize) {
    hash_order_by(keys, capacity, |key| string_hash(key.as_ref()));
}

pub fn hash_order_by<T: Clone>(keys: &mut [T], capacity: usize, hash: impl Fn(&T) -> u32) {
    sort_into_buckets(keys, bucket_count(keys.len(), capacity), hash);
}

pub fn bucket_count(keys: usize, capacity: usize) -> usize {
    (keys * 4).div_ceil(3).max(capacity).next_power_of_two()
}

pub fn bucket_of(hash: u32, buckets: usize) -> usize {
    (hash ^ hash >> 16) as usize & (buckets - 1)
}

/// The same for a table that was then cloned, which sizes it afresh.
pub fn cloned_hash_order(keys: &mut [impl AsRef<str> + Clone]) {
    hash_order(keys, DEFAULT_CAPACITY);
    sort_into_buckets(keys, (keys.len() * 4 / 3 + 1).next_power_of_two(), |key| string_hash(key.as_ref()));
}

/// The hash code of one of ZooKeeper's wire records that has these fields.
pub fn record_hash(fields: &[&str]) -> u32 {
    fields.iter().fold(17u32, |hash, field| hash.wrapping_mul(37).wrapping_add(string_hash(field)))
}

pub fn string_hash(text: &str) -> u32 {
    text.encode_utf16().fold(0u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}

fn sort_into_buckets<T: Clone>(keys: &mut [T], count: usize, hash: impl Fn(&T) -> u32) {
    let mut buckets = vec![Vec::new(); count];
    keys.iter().for_each(|key| buckets[bucket_of(hash(key), count)].push(key.clone()));
    keys.clone_from_slice(&buckets.concat());
}
