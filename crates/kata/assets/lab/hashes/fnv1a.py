def position(label: str) -> int:
    value = 0x811C9DC5
    for byte in label.encode():
        value = ((value ^ byte) * 0x01000193) % 2**32
    return value
