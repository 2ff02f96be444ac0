// What hits have done to a building. The layout is that of rust/core/src/damage/table.rs.
//
// Its address holds four words: the address of its look, that of its table, and the table's two words of counts.
#ifndef TIMEWORN_DAMAGE_INCLUDED
#define TIMEWORN_DAMAGE_INCLUDED

#include "look.gdshaderinc"

// The bits of a part's state.
const int TIMEWORN_GONE = 1;
const int TIMEWORN_SHATTERED = 2;
const int TIMEWORN_UNHINGED = 4;
const int TIMEWORN_LANDED = 8;

group_uniforms set_by_timeworn;
uniform int timeworn_damage_address = 0;
#ifdef TIMEWORN_PLAIN_DAMAGE
uniform highp sampler2D timeworn_damage_words : hint_default_black, filter_nearest;
#endif
group_uniforms;

#if defined(TIMEWORN_PLAIN) && !defined(TIMEWORN_PLAIN_DAMAGE)
#define TIMEWORN_DAMAGE_ADDRESS 0
#elif defined(TIMEWORN_BATCHED)
#define TIMEWORN_DAMAGE_ADDRESS (INSTANCE_CUSTOM.z >= TIMEWORN_DAMAGED ? timeworn_address(INSTANCE_CUSTOM.xy) : 0)
#else
#define TIMEWORN_DAMAGE_ADDRESS timeworn_damage_address
#endif

// The words at which each list starts, and the next one.
struct TimewornDamage {
	int parts;
	int count;
	int nodes;
	int hits;
	int motions;
	bool is_open;
};

int timeworn_damage_word(int at) {
#if defined(TIMEWORN_PLAIN_DAMAGE)
	return int(packUnorm4x8(texelFetch(timeworn_damage_words, ivec2(at & 511, at >> 9), 0)));
#elif defined(TIMEWORN_PLAIN)
	return 0;
#else
	return timeworn_word(at);
#endif
}

vec4 timeworn_damage_row(int at) {
	return intBitsToFloat(ivec4(timeworn_damage_word(at), timeworn_damage_word(at + 1), timeworn_damage_word(at + 2), timeworn_damage_word(at + 3)));
}

TimewornDamage timeworn_find_damage(int address) {
	if (address == 0) {
		return TimewornDamage(0, 0, 0, 0, 0, false);
	}
	int first = 4 * timeworn_damage_word(4 * address + 1);
	ivec2 counts = ivec2(timeworn_damage_word(4 * address + 2), timeworn_damage_word(4 * address + 3));
	int nodes = first + 2 * (counts.x & 65535);
	int hits = nodes + ((counts.x >> 16) & 65535);
	return TimewornDamage(first, counts.x & 65535, nodes, hits, hits + 4 * (counts.y & 65535), counts.y > 65535);
}

// Where the word with this key in its low 16 bits is, and its high 16 bits. Both are 0 if there is none.
ivec2 timeworn_search(int first, int end, int key) {
	ivec2 found = ivec2(0);
	while (first < end) {
		int middle = (first + end) >> 1;
		int word = timeworn_damage_word(middle);
		found = (word & 65535) == key ? ivec2(middle, (word >> 16) & 65535) : found;
		first = (word & 65535) <= key ? middle + 1 : first;
		end = (word & 65535) >= key ? middle : end;
	}
	return found;
}

ivec2 timeworn_find_harm(TimewornDamage damage, int part) {
	return timeworn_search(damage.parts, damage.parts + damage.count, part);
}

// Its steps of heap in the low byte, and its light in the next.
int timeworn_node_damage(TimewornDamage damage, int node) {
	return timeworn_search(damage.nodes, damage.hits, node).y;
}

#endif
