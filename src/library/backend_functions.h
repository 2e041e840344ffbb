/* The entry points that a back end has in one of two forms; the manifest names the file for each.
   dispatch.h says what they do. */
#ifndef PACE25519_BACKEND_FUNCTIONS_H
#define PACE25519_BACKEND_FUNCTIONS_H

#include "dispatch.h"

#define table_bytes CRYPTO_NAMESPACE(table_bytes)
#define prepare_table CRYPTO_NAMESPACE(prepare_table)
#define verify_with_table CRYPTO_NAMESPACE(verify_with_table)
#define verify_together CRYPTO_NAMESPACE(verify_together)

/* with_table.c or without_table.c */
size_t table_bytes(void);
unsigned prepare_table(void *table, const unsigned char key[32], const verify_rule *rule);
unsigned verify_with_table(const void *table, const signed_message *sm);

/* with_batches.c or without_batches.c */
int verify_together(uint8_t valid[], const pace25519_entry entries[], size_t count,
                    const verify_rule *rule);

#endif
