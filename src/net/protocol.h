/* protocol.h: the numbers of Luanti's protocol. A message is a u16 opcode and then its fields.
 * Newer servers append fields whatever version was agreed, so bytes left over are no error. */
#ifndef YD_PROTOCOL_H
#define YD_PROTOCOL_H

#include "base/writer.h"

enum {
    YD_OLDEST_PROTOCOL = 41, /* Luanti 5.6 */
    YD_PROTOCOL_WITH_ZSTD = 48,
    YD_PROTOCOL_WITH_FLOAT_HUD_SIZE = 52,
    YD_PROTOCOL_WITH_SIZED_INVENTORY = 52,
    YD_NEWEST_PROTOCOL = 53, /* Luanti 5.17 */
};

typedef enum yd_server_opcode {
    YD_GOT_HELLO = 0x02,
    YD_GOT_WELCOME = 0x03,
    YD_GOT_DENIAL = 0x0A,
    YD_GOT_BLOCK = 0x20,
    YD_GOT_NODE_ADDED = 0x21,
    YD_GOT_NODE_REMOVED = 0x22,
    YD_GOT_INVENTORY = 0x27,
    YD_GOT_TIME = 0x29,
    YD_GOT_PUSH = 0x2B,
    YD_GOT_MEDIA_OFFER = 0x2C,
    YD_GOT_CHAT = 0x2F,
    YD_GOT_OBJECT_LIST = 0x31,
    YD_GOT_OBJECT_NEWS = 0x32,
    YD_GOT_HEALTH = 0x33,
    YD_GOT_MOVE = 0x34,
    YD_GOT_FOV = 0x36,
    YD_GOT_DEATH = 0x37,
    YD_GOT_MEDIA = 0x38,
    YD_GOT_NODE_DEFINITIONS = 0x3A,
    YD_GOT_MEDIA_LIST = 0x3C,
    YD_GOT_ITEM_DEFINITIONS = 0x3D,
    YD_GOT_SOUND = 0x3F,
    YD_GOT_SOUND_STOP = 0x40,
    YD_GOT_PRIVILEGES = 0x41,
    YD_GOT_FORM = 0x44,
    YD_GOT_MOVEMENT = 0x45,
    YD_GOT_HUD_ADDED = 0x49,
    YD_GOT_HUD_REMOVED = 0x4A,
    YD_GOT_HUD_CHANGED = 0x4B,
    YD_GOT_HUD_FLAGS = 0x4C,
    YD_GOT_HUD_SETTING = 0x4D,
    YD_GOT_SKY = 0x4F,
    YD_GOT_DAYLIGHT = 0x50,
    YD_GOT_EYE_OFFSET = 0x52,
    YD_GOT_CLOUDS = 0x54,
    YD_GOT_SOUND_FADE = 0x55,
    YD_GOT_ON_CHANNEL = 0x57,
    YD_GOT_METADATA = 0x59,
    YD_GOT_SUN = 0x5A,
    YD_GOT_MOON = 0x5B,
    YD_GOT_STARS = 0x5C,
    YD_GOT_RELATIVE_MOVE = 0x5D,
    YD_GOT_CHALLENGE = 0x60,
    YD_GOT_MINIMAP_MODES = 0x62,
} yd_server_opcode;

typedef enum yd_client_opcode {
    YD_SAY_HELLO = 0x02,
    YD_SAY_LANGUAGE = 0x11,
    YD_SAY_JOIN_CHANNEL = 0x17,
    YD_SAY_LEAVE_CHANNEL = 0x18,
    YD_SAY_ON_CHANNEL = 0x19,
    YD_SAY_POSITION = 0x23,
    YD_SAY_BLOCKS_RECEIVED = 0x24,
    YD_SAY_BLOCKS_DROPPED = 0x25,
    YD_SAY_CHAT = 0x32,
    YD_SAY_DAMAGE = 0x35,
    YD_SAY_SLOT = 0x37,
    YD_SAY_RESPAWN = 0x38,
    YD_SAY_INTERACTION = 0x39,
    YD_SAY_SOUNDS_ENDED = 0x3A,
    YD_SAY_NODE_FORM_ANSWER = 0x3B,
    YD_SAY_FORM_ANSWER = 0x3C,
    YD_SAY_MEDIA_WANTED = 0x40,
    YD_SAY_MEDIA_RECEIVED = 0x41,
    YD_SAY_READY = 0x43,
    YD_SAY_NEW_ACCOUNT = 0x50,
    YD_SAY_PUBLIC_KEY = 0x51,
    YD_SAY_PROOF = 0x52,
} yd_client_opcode;

/* Messages that are waiting to be sent. All zeroes is empty. */
typedef YD_ARRAY(yd_bytes) yd_outbox;

/* Starts a message, for the caller to append its fields to before it starts another. */
static inline yd_bytes *yd_say(yd_outbox *outbox, yd_client_opcode opcode) {
    YD_PUSH(*outbox, (yd_bytes){});
    yd_bytes *message = &outbox->items[outbox->count - 1];
    yd_write_u16(message, opcode);
    return message;
}

static inline void yd_outbox_destroy(yd_outbox *outbox) {
    for (size_t i = 0; i < outbox->count; i++) {
        free(outbox->items[i].items);
    }
    free(outbox->items);
    *outbox = (yd_outbox){};
}

#endif
