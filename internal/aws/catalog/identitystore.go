package catalog

import (
	"github.com/aws/aws-sdk-go-v2/service/identitystore"
	"github.com/aws/aws-sdk-go-v2/service/identitystore/types"
	ssotypes "github.com/aws/aws-sdk-go-v2/service/ssoadmin/types"
)

func (s *regionScan) identityStore() *identitystore.Client {
	return client(s, identitystore.NewFromConfig)
}

var identityStores = expand(ssoInstances, func(i ssotypes.InstanceMetadata) []string { return []string{str(i.IdentityStoreId)} })

// identityResource describes a user or a group. Those with an external ID come through SCIM.
func identityResource(store, id, name *string, external []types.ExternalId) resource {
	return resource{Key: str(store) + "/" + str(id), Name: str(name), Also: []string{str(id), str(id) + "|" + str(store)},
		Owner: when(len(external) > 0, "provisioned by an identity provider")}
}

var identityUser = define(spec{Name: "aws_identitystore_user", Key: "{identity_store_id}/{user_id}", Unique: true, Tested: overHTTP},
	detail(identityStores, "identitystore:ListUsers", self, func(s *regionScan, store string) ([]types.User, error) {
		return pages(s, identitystore.NewListUsersPaginator(s.identityStore(),
			&identitystore.ListUsersInput{IdentityStoreId: &store, MaxResults: limit(100)}),
			func(o *identitystore.ListUsersOutput) []types.User { return o.Users })
	}),
	func(u types.User) resource {
		return identityResource(u.IdentityStoreId, u.UserId, u.UserName, u.ExternalIds)
	})

const identityGroupKey = "{identity_store_id}/{group_id}"

var identityGroup = define(spec{Name: "aws_identitystore_group", Key: identityGroupKey, Unique: true,
	Stack: "AWS::IdentityStore::Group", Tested: overHTTP},
	detail(identityStores, "identitystore:ListGroups", self, func(s *regionScan, store string) ([]types.Group, error) {
		return pages(s, identitystore.NewListGroupsPaginator(s.identityStore(),
			&identitystore.ListGroupsInput{IdentityStoreId: &store, MaxResults: limit(100)}),
			func(o *identitystore.ListGroupsOutput) []types.Group { return o.Groups })
	}),
	func(g types.Group) resource {
		return identityResource(g.IdentityStoreId, g.GroupId, g.DisplayName, g.ExternalIds)
	})

var identityMembership = part(spec{Name: "aws_identitystore_group_membership", Key: "{identity_store_id}/{membership_id}",
	ParentKey: identityGroupKey, Unique: true, Tested: overHTTP},
	eachHeld(identityGroup, "identitystore:ListGroupMemberships", func(s *regionScan, g types.Group) ([]types.GroupMembership, error) {
		in := &identitystore.ListGroupMembershipsInput{IdentityStoreId: g.IdentityStoreId, GroupId: g.GroupId, MaxResults: limit(100)}
		all, err := pages(s, identitystore.NewListGroupMembershipsPaginator(s.identityStore(), in),
			func(o *identitystore.ListGroupMembershipsOutput) []types.GroupMembership { return o.GroupMemberships })
		return all, unless(err, "ResourceNotFoundException")
	}),
	func(g types.Group, m types.GroupMembership) resource {
		return resource{Key: str(g.IdentityStoreId) + "/" + str(m.MembershipId), Name: str(g.DisplayName) + " member"}
	})
