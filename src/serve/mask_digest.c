#include "serve/mask_digest.h"

#include "base/numbers.h"
#include "luanti/mapblock.h"

#include <pthread.h>

enum { MEMO_ENTRIES = 8192, MEMO_LOCKS = 64 }; /* 16 MiB */

/* What a node is, as bits of a byte. */
enum { KNOWN = 1, CLEAR = 2 };

typedef struct memo_entry {
    uint64_t hash;
    yd_digest digest;
    yd_block_sights sights;
} memo_entry;

struct yd_digest_memo {
    pthread_mutex_t locks[MEMO_LOCKS];
    memo_entry entries[MEMO_ENTRIES];
};

struct yd_digester {
    const yd_serve_rules *rules;
    yd_names *names;
    yd_digest_memo *memo;
    yd_block_decoder *decoder;
    bool learned[YD_MAX_NAMES + 1]; /* by name id */
    yd_node_facts facts[YD_MAX_NAMES + 1];
    uint8_t traits[YD_BLOCK_NODES]; /* by the block's own numbering */
};

yd_digest_memo *yd_digest_memo_create(void) {
    yd_digest_memo *memo = YD_NEW(yd_digest_memo, 1);
    for (int i = 0; i < MEMO_LOCKS; i++) {
        pthread_mutex_init(&memo->locks[i], nullptr);
    }
    return memo;
}

void yd_digest_memo_destroy(yd_digest_memo *memo) {
    for (int i = 0; memo && i < MEMO_LOCKS; i++) {
        pthread_mutex_destroy(&memo->locks[i]);
    }
    free(memo);
}

yd_digester *yd_digester_create(const yd_serve_rules *rules, yd_names *names,
                                yd_digest_memo *memo) {
    yd_digester *digester = YD_NEW(yd_digester, 1);
    digester->rules = rules;
    digester->names = names;
    digester->memo = memo;
    digester->decoder = yd_block_decoder_create();
    return digester;
}

void yd_digester_destroy(yd_digester *digester) {
    if (digester) {
        yd_block_decoder_destroy(digester->decoder);
        free(digester);
    }
}

yd_node_facts yd_digester_facts(yd_digester *digester, uint16_t name) {
    if (!digester->learned[name]) {
        digester->learned[name] = true;
        digester->facts[name] = yd_facts_of(digester->rules, yd_names_text(digester->names, name));
    }
    return digester->facts[name];
}

static uint8_t traits_of(yd_node_facts facts) {
    return facts.sight == YD_SIGHT_CLEAR ? KNOWN | CLEAR : KNOWN;
}

/* Returns a hash of what else the rules say, which does not show in the mask. */
static uint64_t learn_traits(yd_digester *digester, const yd_mapblock *block) {
    uint64_t hash = 0;
    for (int i = 0; i < block->name_count; i++) {
        uint16_t name = yd_names_intern(digester->names, block->names[i]);
        yd_node_facts facts = yd_digester_facts(digester, name);
        digester->traits[i] = yd_string_is(block->names[i], "ignore") ? 0 : traits_of(facts);
        hash = yd_scatter(hash + 1 + (facts.kind << 3 | facts.sight << 1 | facts.hidden));
    }
    return hash;
}

YD_INLINE uint16_t those_with(yd_u8x16 lanes, uint8_t bits) {
    return (uint16_t)yd_top_bits((yd_u8x16)((lanes & bits) == bits));
}

YD_INLINE yd_u8x16 traits_of_row(const uint8_t *traits, const uint16_t *nodes) {
    yd_u16x16 others = (yd_u16x16)(*(const yd_u16x16 *)nodes != nodes[0]);
    yd_u8x16 row = (yd_u8x16){} + traits[nodes[0]];
    if (yd_top_bits(__builtin_convertvector(others, yd_u8x16))) {
#pragma GCC unroll 16
        for (int x = 1; x < YD_BLOCK_WIDTH; x++) {
            row[x] = traits[nodes[x]];
        }
    }
    return row;
}

YD_VECTORISED static void find_sights(const uint8_t *traits, const yd_mapblock *block,
                                      yd_block_sights *sights) {
    for (int node = 0; node < YD_BLOCK_NODES; node += YD_BLOCK_WIDTH) {
        int y = node / YD_BLOCK_WIDTH % YD_BLOCK_WIDTH;
        int z = node / YD_BLOCK_WIDTH / YD_BLOCK_WIDTH;
        yd_u8x16 row = traits_of_row(traits, &block->nodes[node]);
        yd_u8x16 lights = *(const yd_u8x16 *)&block->param1[node];
        sights->known.layers[y][z] = those_with(row, KNOWN);
        sights->clear.layers[y][z] = those_with(row, CLEAR);
        sights->sunlit.layers[y][z] = those_with(lights, YD_SUNLIGHT);
    }
}

static yd_digest digest_afresh(yd_digester *digester, const yd_stored_block *block,
                               yd_block_sights *sights) {
    yd_mapblock decoded;
    bool sound = yd_block_decode(digester->decoder, block->data, block->size, &decoded);
    if (!sound || !decoded.generated) {
        *sights = (yd_block_sights){};
        return (yd_digest){.damaged = !sound};
    }
    uint64_t facts = learn_traits(digester, &decoded);
    find_sights(digester->traits, &decoded, sights);
    return (yd_digest){.fingerprint = block->hash + facts};
}

yd_digest yd_digester_run(yd_digester *digester, const yd_stored_block *block,
                          yd_block_sights *sights) {
    size_t slot = (block->hash >> 32) % MEMO_ENTRIES;
    memo_entry *entry = &digester->memo->entries[slot];
    pthread_mutex_t *lock = &digester->memo->locks[slot % MEMO_LOCKS];

    pthread_mutex_lock(lock);
    bool remembered = entry->hash == block->hash;
    yd_digest digest = entry->digest;
    if (remembered) {
        *sights = entry->sights;
    }
    pthread_mutex_unlock(lock);
    if (remembered) {
        return digest;
    }

    digest = digest_afresh(digester, block, sights);
    pthread_mutex_lock(lock);
    entry->hash = block->hash;
    entry->digest = digest;
    entry->sights = *sights;
    pthread_mutex_unlock(lock);
    return digest;
}
