"""A server's own certificate, and its entry in the folder of published servers."""

import contextlib
import ipaddress
import os
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from assistant.errors import BatchmateError
from assistant.model.addresses import HEARTBEAT_S, Address, publish, remove_outdated
from assistant.model.proofs import remove_expired


class Identity(NamedTuple):
    certificate: str
    with_key: bytes


def new_identity(host: str) -> Identity:
    """A self-signed certificate for one run. Clients trust this one and no other."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "batchmate")])
    try:
        subject: x509.GeneralName = x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        subject = x509.DNSName(host)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=3650))
        .add_extension(x509.SubjectAlternativeName([subject]), critical=False)
        .sign(key, hashes.SHA256())
        .public_bytes(serialization.Encoding.PEM)
    )
    secret = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return Identity(certificate.decode(), secret + certificate)


class Publication:
    """While it is entered, clients can find the server."""

    def __init__(self, folder: Path, name: str, address: Address) -> None:
        self._folder, self._name, self._address = folder, name, address

    def __enter__(self) -> None:
        remove_outdated(self._folder)
        self._path = publish(self._folder, self._name, self._address)
        self._touched = time.monotonic()

    def __exit__(self, *error: object) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()

    def heartbeat(self) -> None:
        if time.monotonic() - self._touched < HEARTBEAT_S:
            return
        self._touched = time.monotonic()
        remove_expired(self._folder)
        try:
            os.utime(self._path)
        except OSError:  # The job was suspended so long that another took it for dead.
            with contextlib.suppress(BatchmateError):
                publish(self._folder, self._name, self._address)
