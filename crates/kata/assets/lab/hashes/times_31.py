def position(label: str) -> int:
    value = 0
    for unit in memoryview(label.encode("utf-16-le")).cast("H"):
        value = (value * 31 + unit) % 2**32
    return value
