//! The order of Java's hash tables. ZooKeeper promises no order where it walks one, but a client sees this one.

pub const DEFAULT_CAPACITY: usize = 16;

/// Puts `keys`, given in the order inserted, into the order of a table that began with `capacity` and grew.
pub fn hash_order(keys: &mut [impl AsRef<str> + Clone], capacity: usize) {
    sort_into_buckets(keys, (keys.len() * 4).div_ceil(3).max(capacity));
}

/// The same for a table that was then cloned, which sizes it afresh.
pub fn cloned_hash_order(keys: &mut [impl AsRef<str> + Clone]) {
    hash_order(keys, DEFAULT_CAPACITY);
    sort_into_buckets(keys, keys.len() * 4 / 3 + 1);
}

fn sort_into_buckets<T: AsRef<str> + Clone>(keys: &mut [T], buckets_min: usize) {
    let mut buckets = vec![Vec::new(); buckets_min.next_power_of_two()];
    let mask = buckets.len() as u32 - 1;
    for key in keys.iter() {
        let hash = key.as_ref().encode_utf16().fold(0u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
        buckets[((hash ^ hash >> 16) & mask) as usize].push(key.clone());
    }
    keys.clone_from_slice(&buckets.concat());
}
