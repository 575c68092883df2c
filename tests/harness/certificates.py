import subprocess


def make_certificate(folder, name, subject="", host="IP:127.0.0.1"):
    """Self-signed. Returns its file, and that of its key."""
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    names = ["-subj", subject or f"/CN={name}", "-addext", f"subjectAltName={host}"]
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", *names]
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    return certificate, key
