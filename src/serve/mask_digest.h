/* mask_digest.h: boils a stored mapblock down to the bits that a mask needs.
 * Threads: a digester serves one thread at a time. Any number of them may share one memo. */
#ifndef YD_MASK_DIGEST_H
#define YD_MASK_DIGEST_H

#include "serve/rules.h"
#include "sources/blocks.h"

typedef struct yd_digest {
    uint64_t fingerprint; /* of the block's bytes, and of what the rules say of its names */
    bool damaged;
} yd_digest;

/* Recent digests. A block is in the margin of up to eight clusters, and sky is all alike. */
typedef struct yd_digest_memo yd_digest_memo;

yd_digest_memo *yd_digest_memo_create(void);
void yd_digest_memo_destroy(yd_digest_memo *memo);

typedef struct yd_digester yd_digester;

/* Borrows all three. A memo is good for one set of rules. */
yd_digester *yd_digester_create(const yd_serve_rules *rules, yd_names *names, yd_digest_memo *memo);
void yd_digester_destroy(yd_digester *digester);

/* A block that is damaged or not generated is unknown. */
yd_digest yd_digester_run(yd_digester *digester, const yd_stored_block *block,
                          yd_block_sights *sights);

/* yd_facts_of, remembered. */
yd_node_facts yd_digester_facts(yd_digester *digester, uint16_t name);

#endif
