//! A least recently used (LRU) cache, for the values that are kept between requests.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::util::error::Error;
use crate::util::parallel::lock;

pub type Shared<T> = Arc<Mutex<T>>;

pub struct LruCache<T> {
    limit: usize,
    items: Mutex<VecDeque<(String, Shared<T>)>>,
}

impl<T> LruCache<T> {
    pub fn new(limit: usize) -> Self {
        Self { limit, items: Mutex::default() }
    }

    pub fn get(&self, key: &str) -> Option<Shared<T>> {
        let mut items = lock(&self.items);
        let place = items.iter().position(|(own, _)| own == key)?;
        let item = items.remove(place)?;
        items.push_back(item.clone());
        Some(item.1)
    }

    pub fn put(&self, key: &str, item: T) -> Shared<T> {
        let item = Arc::new(Mutex::new(item));
        let mut items = lock(&self.items);
        items.retain(|(own, _)| own != key);
        items.push_back((key.into(), item.clone()));
        let surplus = if items.len() > self.limit { items.pop_front() } else { None };
        // Dropping an item may end a bot, which is slow, so the lock is released first.
        drop(items);
        drop(surplus);
        item
    }

    pub fn get_or(
        &self,
        key: &str,
        make: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Shared<T>, Error> {
        self.get(key).map_or_else(|| Ok(self.put(key, make()?)), Ok)
    }
}
