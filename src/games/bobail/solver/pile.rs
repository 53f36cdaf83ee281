//! A list for which memory is taken in equal pieces. Thousands of growing `Vec`s would leave gaps
//! as large as themselves.

const PIECE: usize = 128;

pub struct Pile<T> {
    full: Vec<Vec<T>>,
    top: Vec<T>,
}

impl<T> Default for Pile<T> {
    fn default() -> Self {
        Self { full: Vec::new(), top: Vec::new() }
    }
}

impl<T> Pile<T> {
    #[inline]
    pub fn push(&mut self, item: T) {
        if self.top.len() == self.top.capacity() {
            self.grow();
        }
        self.top.push(item);
    }

    #[cold]
    fn grow(&mut self) {
        let old = std::mem::replace(&mut self.top, Vec::with_capacity(PIECE));
        if !old.is_empty() {
            self.full.push(old);
        }
    }

    pub fn len(&self) -> usize {
        PIECE * self.full.len() + self.top.len()
    }

    pub fn is_empty(&self) -> bool {
        self.top.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.full.iter().flatten().chain(&self.top)
    }
}
