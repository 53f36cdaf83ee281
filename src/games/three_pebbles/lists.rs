//! Turns a set of small numbers into a list, eight at a time. A loop over single numbers would end
//! at a place that the processor cannot foresee, which costs more than all the rest of a move.

#[derive(Clone, Copy)]
struct List {
    numbers: [u16; 8],
    count: u8,
}

/// For each byte, the places of its bits.
static LISTS: [List; 256] = {
    let mut lists = [List { numbers: [0; 8], count: 0 }; 256];
    let mut byte = 0;
    while byte < 256 {
        let mut rest = byte;
        while rest != 0 {
            lists[byte].numbers[lists[byte].count as usize] = rest.trailing_zeros() as u16;
            lists[byte].count += 1;
            rest &= rest - 1;
        }
        byte += 1;
    }
    lists
};

/// Appends the places of the bits of `set`, in order.
#[inline(always)]
pub fn push_members(mut set: u64, members: &mut Vec<u16>) {
    let mut first = 0;
    while set != 0 {
        let list = &LISTS[set as usize % 256];
        let length = members.len() + usize::from(list.count);
        members.extend_from_slice(&list.numbers.map(|number| first + number));
        members.truncate(length);
        set >>= 8;
        first += 8;
    }
}
