//! The seccomp filter, for what namespaces do not keep apart.

use std::collections::BTreeMap;

use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

const DENIED: [libc::c_long; 13] = [
    // These reach the user's keys and the kernel's log.
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    libc::SYS_syslog,
    // These hold memory that counts for no process.
    libc::SYS_memfd_create,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_shmget,
    // These get round other rules, or open up parts of the kernel that no bot needs.
    libc::SYS_bpf,
    libc::SYS_io_uring_setup,
    libc::SYS_open_by_handle_at,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
];

/// The sandbox's own network holds the sockets of these families. Others may lead out of it.
const SOCKET_FAMILIES: [libc::c_int; 4] =
    [libc::AF_UNIX, libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK];

/// On x86-64, each call has a second number with this bit set.
const X32_BIT: i64 = 1 << 30;

/// A denied call seems not to exist, so that programs do without it.
#[allow(clippy::useless_conversion, reason = "a `c_long` is shorter on other processors")]
pub fn filter() -> Result<BpfProgram, BackendError> {
    let is_not = |family: libc::c_int| {
        SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, family as u64)
    };
    let other_family =
        SeccompRule::new(SOCKET_FAMILIES.map(is_not).into_iter().collect::<Result<_, _>>()?)?;
    let calls = DENIED
        .map(|call| (call, Vec::new()))
        .into_iter()
        .chain([(libc::SYS_socket, vec![other_family])]);
    let mut rules = BTreeMap::new();
    for (call, conditions) in calls {
        rules.insert(i64::from(call) | X32_BIT, Vec::new());
        rules.insert(i64::from(call), conditions);
    }
    let denial = SeccompAction::Errno(libc::ENOSYS as u32);
    SeccompFilter::new(rules, SeccompAction::Allow, denial, std::env::consts::ARCH.try_into()?)?
        .try_into()
}
