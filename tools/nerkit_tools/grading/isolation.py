"""What Linux can do for the watchdog: take the network away, and hand it every orphan."""

import ctypes
import os
import socket
import struct
import sys
from pathlib import Path

_NEW_NETWORK, _NEW_USER = 0x40000000, 0x10000000
_SET_CHILD_SUBREAPER = 36
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1


def adopt_orphans() -> None:
    """Keep daemons that detach from their parents among this process's descendants."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def leave_network() -> bool:
    """Move this process, and so its children, to a network that has only a loopback of its own."""
    if sys.platform != "linux":
        return False
    import fcntl

    unshare, user, group = ctypes.CDLL(None).unshare, os.getuid(), os.getgid()
    if unshare(_NEW_NETWORK) != 0:
        # An ordinary user needs a user namespace for it. Some systems grant one but no rights in
        # it, and there is no way back, so a copy of this process tries first.
        if (copy := os.fork()) == 0:
            os._exit(not _enter_user_namespace(user, group))
        if os.waitpid(copy, 0)[1] != 0 or not _enter_user_namespace(user, group):
            return False
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    return True


def _enter_user_namespace(user: int, group: int) -> bool:
    if ctypes.CDLL(None).unshare(_NEW_USER | _NEW_NETWORK) != 0:
        return False
    try:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    except OSError:
        return False
    return True
