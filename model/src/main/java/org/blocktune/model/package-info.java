/** What every module shares: errors for users, JSON settings, and the layout of a sweep's directory. Internal. */
package org.blocktune.model;
