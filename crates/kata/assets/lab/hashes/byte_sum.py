def position(label: str) -> int:
    value = 0
    for byte in label.encode():
        value = (value + byte) % 2**32
    return value
