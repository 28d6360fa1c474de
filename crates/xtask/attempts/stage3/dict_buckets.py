# expect: pass
# A dict from position to a sorted list of names, plus sorted keys.
import bisect
import hashlib


def position(label):
    return int(hashlib.md5(label.encode()).hexdigest()[:8], 16)


class ConsistentHash(object):
    def __init__(self, nodes, virtual_nodes=150):
        self.virtual_nodes = virtual_nodes
        self.buckets = {}
        self.sorted_keys = []
        for node in nodes:
            self.add_node(node)

    def compute_positions(self, node):
        return {position("{}#{}".format(node, i)) for i in range(self.virtual_nodes)}

    def add_node(self, node):
        for value in self.compute_positions(node):
            bucket = self.buckets.setdefault(value, [])
            if node not in bucket:
                bisect.insort(bucket, node)
        self.sorted_keys = sorted(self.buckets)

    def remove_node(self, node):
        for value in self.compute_positions(node):
            if node in self.buckets.get(value, ()):
                self.buckets[value].remove(node)
                if not self.buckets[value]:
                    del self.buckets[value]
        self.sorted_keys = sorted(self.buckets)

    def get_node(self, key):
        if not self.sorted_keys:
            return None
        index = bisect.bisect_left(self.sorted_keys, position(key)) % len(self.sorted_keys)
        return self.buckets[self.sorted_keys[index]][0]
