# expect: pass
# Each step is rounded to f32 through struct.
import hashlib
import struct
from bisect import bisect_left


def round_f32(value):
    return struct.unpack("f", struct.pack("f", value))[0]


def count_digests(weight, total_weight, server_count):
    share = round_f32(weight / total_weight)
    return int(round_f32(round_f32(round_f32(share * 160) / 4) * server_count))


def hash_words(label):
    return struct.unpack("<4I", hashlib.md5(label.encode()).digest())


class Ketama:
    def __init__(self, servers):
        total_weight = sum(weight for _, weight in servers)
        self.points = sorted(
            (word, name)
            for name, weight in servers
            for i in range(count_digests(weight, total_weight, len(servers)))
            for word in hash_words(f"{name}-{i}")
        )

    def get_node(self, key):
        if not self.points:
            return None
        return self.points[bisect_left(self.points, (hash_words(key)[0],)) % len(self.points)][1]
