"""The server's socket. It needs none of the service's libraries, so it can be tested on Windows without them."""

import socket
from ipaddress import ip_address

from shikaku_sat.errors import UsageError
from shikaku_sat.runtime.files import reason_for
from shikaku_sat.service.settings import TOKEN_VARIABLE


def listen(host: str, port: int, *, open_to_all: bool) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not (open_to_all or ip_address(address[0]).is_loopback):
            raise UsageError(
                f"{host} is not a loopback address, so anyone who can reach it could use this machine; "
                f"set {TOKEN_VARIABLE}, or add --allow-unauthenticated"
            )
        listener = socket.socket(family, kind, protocol)
        # Both let a server restart at once. On Windows the second would also let two share the port.
        listener.setsockopt(socket.SOL_SOCKET, getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR), 1)
        listener.bind(address)
        listener.listen(2048)
    except (OSError, UnicodeError) as error:
        raise UsageError(f"cannot listen on {host} port {port}: {reason_for(error)}") from None
    return listener
