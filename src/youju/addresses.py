"""Which addresses stay on this machine, and which are safe to send a secret to."""

import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def host_of(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).hostname or ""
    return ""


def is_on_loopback(url: str) -> bool:
    return is_loopback(host_of(url))


def is_private_line(url: str) -> bool:
    scheme = url.partition("://")[0].lower()
    return bool(host_of(url)) and (scheme == "https" or (scheme == "http" and is_on_loopback(url)))
