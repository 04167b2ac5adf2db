package cassandra

import (
	"fmt"
	"hash/crc32"
	"unicode/utf8"

	"github.com/img2web/img2web/internal/blog"
)

// Words that are found by their start are divided by their first letter, and then among shards. That
// bounds a partition, and the tombstones that one read crosses. The names are part of the stored format.

// shardOf names the partition of a word. Rows with one key share it.
func shardOf(kind, word, key string) string {
	return shardName(kind, word, int(crc32.ChecksumIEEE([]byte(key))%blog.TermShards))
}

// shardsOf names the partitions of all the words that have a start.
func shardsOf(kind, start string) []string {
	names := make([]string, blog.TermShards)
	for shard := range names {
		names[shard] = shardName(kind, start, shard)
	}
	return names
}

func shardName(kind, word string, shard int) string {
	letter, _ := utf8.DecodeRuneInString(word)
	return fmt.Sprintf("%s %c %d", kind, letter, shard)
}
