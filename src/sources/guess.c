#include "sources/guess.h"

#include "base/memory.h"
#include "gate/simple.h"

#include <ctype.h>
#include <strings.h>
#include <xxhash.h>

/* Words are runs of letters: "default:dry_grass_3" has "default", "dry" and "grass". A `word` that
 * starts with '*' also finds the longer words that end in it. */
static bool has_word(yd_string text, const char *word, size_t length) {
    bool ending = word[0] == '*';
    word += ending;
    length -= ending;
    for (size_t start = 0, end = 0; start < text.length; start = ++end) {
        while (end < text.length && isalpha((unsigned char)text.text[end])) {
            end++;
        }
        bool fits = ending ? end - start >= length : end - start == length;
        if (fits && strncasecmp(&text.text[end - length], word, length) == 0) {
            return true;
        }
    }
    return false;
}

/* A pattern is alternatives separated by spaces. Words joined by '+' must all be there. */
static bool matches(yd_string text, const char *pattern) {
    for (bool all = true;; pattern++) {
        size_t length = strcspn(pattern, " +");
        all = all && has_word(text, pattern, length);
        pattern += length;
        if (*pattern != '+' && (all || *pattern == '\0')) {
            return all;
        }
        all = all || *pattern == ' ';
    }
}

/* What follows the mod's name. */
static yd_string item_of(yd_string name) {
    const char *colon = memchr(name.text, ':', name.length);
    size_t skipped = colon ? (size_t)(colon - name.text) + 1 : 0;
    return (yd_string){name.text + skipped, name.length - skipped};
}

bool yd_name_matches(yd_string name, const char *pattern) {
    return matches(item_of(name), pattern);
}

static bool is_invisible(yd_string name) {
    yd_string item = item_of(name);
    return yd_string_is(item, "air") || yd_string_is(item, "vacuum") ||
           yd_string_is(item, "void") || yd_string_is(item, "barrier") ||
           matches(name, "wielded+light mcl+core+light");
}

yd_class yd_guess_class(yd_string name) {
    /* The first that matches decides. */
    static const struct {
        const char *pattern;
        yd_class kind;
    } rules[] = {
        {"*leaves *leaf *needles foliage", YD_LEAVES},
        {"*sapling", YD_PLANT},
        {"*dirt *block *stone *sand soil path slab stair *wood planks *tree trunk pot with",
         YD_SOLID},
        {"water+source water+flowing lava+source lava+flowing oil+source oil+flowing flowing",
         YD_LIQUID},
        {"*grass fern *shrub deadbush papyrus reeds rush sedge *flower vine "
         "vines apple wheat cotton waterlily firefly butterfly",
         YD_PLANT},
    };
    if (is_invisible(name)) {
        return YD_EMPTY;
    }
    if (yd_is_simple_gate(name)) { /* see terrain/frames.h */
        return YD_PLANT;
    }
    yd_string item = item_of(name);
    for (size_t i = 0; i < YD_COUNT(rules); i++) {
        if (matches(item, rules[i].pattern)) {
            return rules[i].kind;
        }
    }
    if (yd_string_is(item, "water") || yd_string_is(item, "lava")) {
        return YD_LIQUID;
    }
    if (yd_string_is(item, "snow")) {
        return YD_CAP;
    }
    yd_string mod = {name.text, name.length - item.length};
    return matches(mod, "flowers flora") ? YD_PLANT : YD_SOLID;
}

typedef struct colour_rule {
    const char *pattern;
    yd_look look;
} colour_rule;

static const colour_rule leaf_rules[] = {
    {"pine spruce spruceleaves fir needles", {{52, 92, 54}, YD_FOLIAGE}},
    {"jungle jungleleaves mangrove", {{54, 108, 38}, YD_FOLIAGE}},
    {"aspen birch birchleaves", {{108, 146, 56}, YD_FOLIAGE}},
    {"acacia acacialeaves", {{112, 138, 58}, YD_FOLIAGE}},
    {"cherry sakura", {{232, 170, 194}, YD_FOLIAGE}},
    {"frost", {{130, 190, 210}, YD_FOLIAGE}},
    {"orange autumn red", {{190, 104, 40}, YD_FOLIAGE}},
    {"yellow", {{200, 180, 60}, YD_FOLIAGE}},
};

static const colour_rule liquid_rules[] = {
    {"lava", {{255, 110, 20}, YD_GLOWING}},
    {"river", {{46, 112, 150}, YD_WATER}},
    {"oil", {{24, 22, 20}, YD_WATER}},
};

/* The first that matches decides, so the particular comes before the general. */
static const colour_rule solid_rules[] = {
    {"torch lantern meselamp glowstone lamp+on lightstone+on mese+light fire flame",
     {{255, 214, 130}, YD_GLOWING}},
    {"snow snowblock", {{226, 231, 240}, YD_MATT}},
    {"ice", {{164, 198, 236}, YD_MATT}},
    {"dry+grass", {{174, 156, 78}, YD_MATT}},
    {"rainforest+litter", {{78, 70, 34}, YD_MATT}},
    {"coniferous+litter podzol", {{98, 84, 48}, YD_MATT}},
    {"moss", {{92, 112, 58}, YD_MATT}},
    {"permafrost", {{84, 76, 70}, YD_MATT}},
    {"grass", {{94, 138, 56}, YD_MATT}},
    {"cactus kelp bamboo melon", {{74, 122, 52}, YD_MATT}},
    {"silver+sand silver+sandstone", {{198, 196, 186}, YD_MATT}},
    {"desert+sand desert+sandstone redsand redsandstone", {{208, 164, 100}, YD_MATT}},
    {"desert", {{142, 88, 66}, YD_MATT}},
    {"white", {{228, 228, 224}, YD_MATT}},
    {"black", {{32, 32, 34}, YD_MATT}},
    {"dark+grey dark+gray darkgray", {{66, 66, 68}, YD_MATT}},
    {"grey gray silver", {{140, 140, 142}, YD_MATT}},
    {"red", {{176, 42, 38}, YD_MATT}},
    {"orange pumpkin", {{220, 120, 36}, YD_MATT}},
    {"yellow", {{232, 204, 48}, YD_MATT}},
    {"dark+green", {{42, 98, 34}, YD_MATT}},
    {"green lime", {{88, 168, 52}, YD_MATT}},
    {"cyan", {{36, 150, 160}, YD_MATT}},
    {"blue lapis", {{46, 82, 176}, YD_MATT}},
    {"violet purple", {{112, 52, 168}, YD_MATT}},
    {"magenta", {{196, 52, 140}, YD_MATT}},
    {"pink", {{236, 146, 166}, YD_MATT}},
    {"brown", {{102, 64, 34}, YD_MATT}},
    {"*sand *sandstone sandstonebrick", {{216, 204, 154}, YD_MATT}},
    {"dry+dirt", {{146, 110, 72}, YD_MATT}},
    {"dirt soil mud humus peat path", {{112, 80, 52}, YD_MATT}},
    {"gravel", {{130, 124, 120}, YD_MATT}},
    {"clay", {{170, 170, 176}, YD_MATT}},
    {"obsidian obsidianbrick coalblock basalt bedrock asphalt", {{36, 34, 42}, YD_MATT}},
    {"glass pane window", {{196, 220, 230}, YD_MATT}},
    {"aspen+tree birch+tree birchtree", {{202, 198, 180}, YD_MATT}},
    {"*tree trunk log stem bark root", {{94, 72, 48}, YD_MATT}},
    {"junglewood", {{96, 64, 38}, YD_MATT}},
    {"*wood plank planks fence door chest ladder bookshelf sign gate", {{166, 128, 78}, YD_MATT}},
    {"*stone *cobble *stonebrick rock andesite deepslate furnace", {{124, 121, 118}, YD_MATT}},
    {"*brick netherrack granite", {{150, 82, 66}, YD_MATT}},
    {"straw hay thatch", {{206, 178, 86}, YD_MATT}},
    {"gold goldblock mese", {{226, 200, 62}, YD_MATT}},
    {"copper copperblock bronze bronzeblock", {{188, 122, 72}, YD_MATT}},
    {"diamond diamondblock", {{140, 218, 222}, YD_MATT}},
    {"steel steelblock iron tin tinblock rail metal concrete", {{180, 182, 186}, YD_MATT}},
    {"coral marble quartz diorite cloud", {{224, 214, 206}, YD_MATT}},
};

static bool find_look(yd_string text, const colour_rule *rules, size_t count, yd_look *look) {
    for (size_t i = 0; i < count; i++) {
        if (matches(text, rules[i].pattern)) {
            *look = rules[i].look;
            return true;
        }
    }
    return false;
}

/* A quiet colour of its own, so that unknown nodes can at least be told apart. */
static yd_look look_from_hash(yd_string name) {
    uint64_t hash = XXH3_64bits(name.text, name.length);
    yd_look look = {.finish = YD_MATT};
    for (int channel = 0; channel < 3; channel++) {
        look.rgb[channel] = (uint8_t)(96 + (hash >> 58) + (hash >> (8 * channel) & 31));
    }
    return look;
}

yd_look yd_guess_look(yd_string name) {
    yd_class kind = yd_guess_class(name);
    yd_look look;
    if (kind == YD_LEAVES) {
        look = (yd_look){{62, 114, 42}, YD_FOLIAGE};
        find_look(name, leaf_rules, YD_COUNT(leaf_rules), &look);
    } else if (kind == YD_LIQUID) {
        look = (yd_look){{34, 88, 140}, YD_WATER};
        find_look(name, liquid_rules, YD_COUNT(liquid_rules), &look);
    } else if (!find_look(item_of(name), solid_rules, YD_COUNT(solid_rules), &look) &&
               !find_look(name, solid_rules, YD_COUNT(solid_rules), &look)) {
        look = look_from_hash(name);
    }
    return look;
}
