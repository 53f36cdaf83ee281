//! Turns a bit set into a list of numbers, eight bits at a time. A loop over single bits would end
//! at a branch that the processor cannot predict, which costs more than all the rest of a move.

#[derive(Clone, Copy)]
struct BitList {
    numbers: [u16; 8],
    count: u8,
}

/// The positions of the set bits of each byte.
static LISTS: [BitList; 256] = {
    let mut lists = [BitList { numbers: [0; 8], count: 0 }; 256];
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

/// Appends the positions of the set bits of `set`, in order.
#[inline(always)]
pub fn push_members(set: u64, members: &mut Vec<u16>) {
    push_byte(set as u8, 0, members);
    if set > 0xFF {
        push_higher_bytes(set, members);
    }
}

#[inline(never)]
fn push_higher_bytes(set: u64, members: &mut Vec<u16>) {
    for first in (8..=set.ilog2() as u16).step_by(8) {
        push_byte((set >> first) as u8, first, members);
    }
}

#[inline(always)]
fn push_byte(byte: u8, first: u16, members: &mut Vec<u16>) {
    let list = &LISTS[usize::from(byte)];
    let length = members.len() + usize::from(list.count);
    members.extend_from_slice(&list.numbers.map(|number| first + number));
    members.truncate(length);
}
