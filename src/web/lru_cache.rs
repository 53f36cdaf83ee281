//! A least recently used (LRU) cache, for the values that are kept between requests.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::util::parallel::lock;

pub type Shared<T> = Arc<Mutex<T>>;

pub struct LruCache<T> {
    limit: usize,
    /// The items with their keys, the latest last.
    items: Mutex<VecDeque<(String, T)>>,
}

impl<T: Clone> LruCache<T> {
    pub fn new(limit: usize) -> Self {
        Self { limit, items: Mutex::default() }
    }

    pub fn get(&self, key: &str) -> Option<T> {
        let mut items = lock(&self.items);
        let item = take(&mut items, key)?;
        items.push_back((key.into(), item.clone()));
        Some(item)
    }

    pub fn put(&self, key: &str, item: T) -> T {
        self.get_or_put(key, |_| false, || item)
    }

    /// Returns the item if it `is_valid`, and else a new one. The cache is locked meanwhile.
    pub fn get_or_put(
        &self,
        key: &str,
        is_valid: impl FnOnce(&T) -> bool,
        make: impl FnOnce() -> T,
    ) -> T {
        let mut items = lock(&self.items);
        let item = take(&mut items, key).filter(is_valid).unwrap_or_else(make);
        items.push_back((key.into(), item.clone()));
        let surplus = if items.len() > self.limit { items.pop_front() } else { None };
        // Dropping an item may end a bot, which is slow, so the lock is released first.
        drop(items);
        drop(surplus);
        item
    }

    pub fn remove(&self, key: &str) -> Option<T> {
        take(&mut lock(&self.items), key)
    }

    pub fn values(&self) -> Vec<T> {
        lock(&self.items).iter().map(|(_, item)| item.clone()).collect()
    }

    /// Drops the oldest items that `may_drop` accepts, until the sizes add up to at most `room`.
    pub fn shrink_to(&self, room: u64, size: impl Fn(&T) -> u64, may_drop: impl Fn(&T) -> bool) {
        let mut items = lock(&self.items);
        while items.iter().map(|(_, item)| size(item)).sum::<u64>() > room
            && let Some(oldest) = items.iter().position(|(_, item)| may_drop(item))
        {
            items.remove(oldest);
        }
    }
}

fn take<T>(items: &mut VecDeque<(String, T)>, key: &str) -> Option<T> {
    let place = items.iter().position(|(own, _)| own == key)?;
    items.remove(place).map(|(_, item)| item)
}
