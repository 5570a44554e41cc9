"""The address to show, and the names that a request may call the device by."""

import array
import fcntl
import re
import socket
import struct
from ipaddress import IPv4Address, IPv6Address, ip_address

_SIOCGIFCONF, _SIOCGIFFLAGS, _IFF_RUNNING = 0x8912, 0x8913, 0x40
_IFREQ_SIZE = struct.calcsize("16sLLHBBB0L")  # a name, then the union's largest member
_MOST_INTERFACES = 64
_WIRED_OR_WIRELESS = ("eth", "en", "wl")
# Nobody can register a name under these, so no outside site can point one at the device.
_HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")
_HOST_HEADER = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+?)\.?)(?::[0-9]{1,5})?")


def shown_host(bound: str) -> str:
    """What a phone should type to reach a socket that is bound to this address."""
    address = ip_address(bound)
    if address.is_unspecified:
        return best_address(interface_addresses()) or f"{_own_name()}.local"
    return f"[{address}]" if address.version == 6 else str(address)


def interface_addresses() -> list[tuple[str, IPv4Address]]:
    """Asks the kernel by ioctl: that sends no packet, and needs neither netlink nor /proc/net."""
    table = array.array("B", bytes(_IFREQ_SIZE * _MOST_INTERFACES))
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
            request = struct.pack("iP", len(table), table.buffer_info()[0])
            size, _ = struct.unpack("iP", fcntl.ioctl(handle, _SIOCGIFCONF, request))
            rows = [table[at : at + _IFREQ_SIZE].tobytes() for at in range(0, size, _IFREQ_SIZE)]
            return [
                (row[:16].split(b"\0")[0].decode(errors="replace"), IPv4Address(row[20:24]))
                for row in rows
                if _is_running(handle, row)
            ]
    except OSError:
        return []


def best_address(interfaces: list[tuple[str, IPv4Address]]) -> str | None:
    """A network card before a bridge or a tunnel, and a home address before any other."""
    ranked = sorted(
        (address.is_link_local, not name.startswith(_WIRED_OR_WIRELESS), address.is_global, address)
        for name, address in interfaces
        if not address.is_loopback
    )
    return str(ranked[0][-1]) if ranked else None


def is_own_host(header: str, reached_at: str, configured: str) -> bool:
    """Whether a Host header names this device. Any other name may be DNS rebinding."""
    match = _HOST_HEADER.fullmatch(header.lower())
    if not match:
        return False
    name = match[1] or match[2]
    try:
        address = _unmapped(name)
    except ValueError:
        own = _own_name()
        return name in ("localhost", configured.lower(), *(own + end for end in _HOME_DOMAINS))
    return address.is_loopback or address == _unmapped(reached_at)


def _is_running(handle: socket.socket, row: bytes) -> bool:
    (flags,) = struct.unpack_from("H", fcntl.ioctl(handle, _SIOCGIFFLAGS, row), 16)
    return bool(flags & _IFF_RUNNING)


def _unmapped(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text.partition("%")[0])
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _own_name() -> str:
    return socket.gethostname().partition(".")[0].lower()
