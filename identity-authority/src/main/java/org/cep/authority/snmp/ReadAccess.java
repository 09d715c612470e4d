package org.cep.authority.snmp;

import org.jspecify.annotations.Nullable;
import org.snmp4j.agent.security.VACM;
import org.snmp4j.security.SecurityLevel;
import org.snmp4j.security.SecurityModel;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.OctetString;

/** Every user may read everything, in requests that are both authenticated and encrypted. Nobody may write. */
final class ReadAccess implements VACM {
    private static final OctetString EVERYTHING = new OctetString("everything");

    @Override
    public @Nullable OctetString getViewName(
            OctetString context, OctetString user, int model, int level, int viewType) {
        boolean allowed = context.length() == 0
                && model == SecurityModel.SECURITY_MODEL_USM
                && level == SecurityLevel.AUTH_PRIV
                && viewType == VIEW_READ;
        return allowed ? EVERYTHING : null;
    }

    @Override
    public int isAccessAllowed(OctetString context, OctetString user, int model, int level, int viewType, OID oid) {
        return isAccessAllowed(getViewName(context, user, model, level, viewType), oid);
    }

    @Override
    public int isAccessAllowed(@Nullable OctetString view, OID oid) {
        return EVERYTHING.equals(view) ? VACM_OK : VACM_NO_SUCH_VIEW;
    }
}
