//! A list that allocates its memory in chunks of equal size. Thousands of growing `Vec`s would
//! fragment the heap, and leave gaps as large as themselves.

const CHUNK: usize = 128;

pub struct ChunkedVec<T> {
    full: Vec<Vec<T>>,
    top: Vec<T>,
}

impl<T> Default for ChunkedVec<T> {
    fn default() -> Self {
        Self { full: Vec::new(), top: Vec::new() }
    }
}

impl<T> ChunkedVec<T> {
    #[inline]
    pub fn push(&mut self, item: T) {
        if self.top.len() == self.top.capacity() {
            self.grow();
        }
        self.top.push(item);
    }

    #[cold]
    fn grow(&mut self) {
        let old = std::mem::replace(&mut self.top, Vec::with_capacity(CHUNK));
        if !old.is_empty() {
            self.full.push(old);
        }
    }

    pub fn len(&self) -> usize {
        CHUNK * self.full.len() + self.top.len()
    }

    pub fn is_empty(&self) -> bool {
        self.top.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.full.iter().flatten().chain(&self.top)
    }
}
